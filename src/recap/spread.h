#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fields.h"
#include "kinds/places.h"

// How the events of one line differ, place by place. Every count here is exact.
namespace sumbucket {

// A value as a recap keeps and shows it.
std::string shown_value(std::string_view text);

struct ValueCount {
  Hash64 hash{};
  std::string text;
  std::uint64_t count = 0;
  std::uint64_t last_position = 0;  // Among the recap's events.

  void fields(auto& field) {
    field(1, hash);
    field(2, "value", text);
    field(3, "count", count);
    field(4, last_position);
  }
};

// The bytes that all the spreads of one recap may take. Identifiers, which would take them all, get
// the first part only, so that a status that comes late is still counted.
struct SpreadBudget {
  std::uint64_t used_bytes = 0;

  bool take(std::size_t bytes, bool is_one_of_many);

  void fields(auto& field) { field(1, used_bytes); }
};

// The least and the greatest number, by one reading of the separators.
struct Extremes {
  bool is_valid = true;
  double least = 0;
  double greatest = 0;
  std::string least_text;
  std::string greatest_text;

  void fields(auto& field) {
    field(1, is_valid);
    field(2, least);
    field(3, greatest);
    field(4, least_text);
    field(5, greatest_text);
  }
};

// The values of one place.
struct Spread {
  static constexpr std::size_t kFewValues = 16;

  Place place = 0;
  PlacedValue::Form form{};
  std::uint64_t count = 0;
  std::vector<ValueCount> values;  // By hash. The first to come, as far as there was room.
  bool has_more = false;
  // Candidates for the commonest of the others (Misra and Gries, 1982). These counts are too low.
  std::vector<ValueCount> strays;
  std::array<Extremes, 2> extremes;
  std::optional<Hash64> unit;  // With the currency.
  bool is_measure = false;     // Its numbers have a unit or decimals.

  void add(const PlacedValue& value, std::uint64_t position, SpreadBudget& budget);
  const ValueCount* find(Hash64 hash) const;
  // Null unless all values are numbers of one unit, whose order is certain.
  const Extremes* range() const;
  bool is_quantity() const { return is_measure && range() != nullptr; }
  // Whether a value that found no room is common enough to be worth counting again.
  bool misses_common_value() const;
  // Empties it for another count, in which such values have room.
  void restart(SpreadBudget& budget);

  void fields(auto& field) {
    field(1, place);
    field(2, form);
    field(3, count);
    field(4, values);
    field(5, has_more);
    field(6, strays);
    field(7, extremes);
    field(8, unit);
    field(9, is_measure);
  }
};

// What a line says of one place.
struct Variation {
  enum class Sort : std::uint8_t { kState, kQuantity, kIdentifier };

  Sort sort = Sort::kState;
  std::vector<ValueCount> top;  // Commonest first.
  std::uint64_t distinct = 0;
  bool has_more = false;  // Than `distinct`.
  std::string least;
  std::string greatest;
  bool is_actor = false;

  void fields(auto& field) {
    field(1, "sort", sort);
    field(2, "top", top);
    field(3, "distinct", distinct);
    field(4, "hasMore", has_more);
    field(5, "min", nullable(least));
    field(6, "max", nullable(greatest));
    field(7, "isActor", is_actor);
    field.require(sort <= Sort::kIdentifier);
  }
};

constexpr std::array<std::string_view, 3> names_of(Variation::Sort /*sort*/) {
  return {"state", "quantity", "identifier"};
}

// The few that say most about a line of `count` events, in the order of the title.
std::vector<Variation> variations_of(std::span<const Spread> spreads, std::uint64_t count);

// The only values that a line had in one place.
struct Pin {
  Place place = 0;
  std::vector<std::string> values;

  bool operator==(const Pin&) const = default;
  bool admits(const Places& places) const;

  void fields(auto& field) {
    field(1, "place", place);
    field(2, "values", values);
  }
};

// The places that had a state in a line. Muting the line mutes those states alone.
std::vector<Pin> pins_of(std::span<const Spread> spreads, std::uint64_t count);

// Indexes, by falling value. Stable, and smaller in WebAssembly than a sort for each use.
std::vector<std::uint32_t> highest_first(std::span<const std::uint64_t> values);
std::vector<const ValueCount*> commonest_first(const Spread& spread);

}  // namespace sumbucket
