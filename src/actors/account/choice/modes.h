#pragma once

#include "actors/account/send/draft.h"

// A category has a mode at each destination: the person's, or else its default. `off` is a filter,
// and each other mode is a lane.
namespace sumbucket {

// With no category, for the types that are in none.
Mode mode_of(const Turn& turn, const Category* category, std::uint32_t slot);
Lane::Purpose purpose_of(Mode mode);
std::string_view category_name(const Turn& turn, std::string_view type);

void add_modes_that_are_off(const Turn& turn, Filters& filters);

struct ChoiceChange {
  std::string category;      // Empty for all,
  std::string destination;   // and likewise.
  std::optional<Mode> mode;  // None restores the default.

  void fields(auto& field) {
    field("category", category);
    field("destination", destination);
    field("mode", mode);
  }
};

void change_choices(Turn& turn, const std::vector<ChoiceChange>& changes);

struct GridRow {
  std::string name;
  std::string label;
  std::vector<DestinationMode> modes;

  void fields(auto& field) {
    field("name", name);
    field("label", label);
    field("modes", dictionary(modes));
  }
};

// The modes in force, for the categories that a person may choose about.
std::vector<GridRow> grid_of(const Turn& turn);

// Tells a draft which categories it has, and what its lane means for its wording and its links.
void describe_categories(const Turn& turn, const Lane& lane, Draft& draft);

}  // namespace sumbucket
