#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"

namespace sumbucket {

// How a category's events go to one destination. The numbers are stored.
enum class Mode : std::uint8_t { kNow, kBatched, kDaily, kWeekly, kOff };

constexpr std::array<std::string_view, 5> names_of(Mode /*mode*/) {
  return {"now", "batched", "daily", "weekly", "off"};
}

struct DestinationMode {
  std::string name;
  Mode value = Mode::kBatched;

  void fields(auto& field) {
    field(1, name);
    field(2, value);
    field.require(value <= Mode::kOff);
  }
};

// One cell of a person's grid, where they have overridden the default.
struct Choice {
  std::string category;
  std::string destination;
  Mode mode = Mode::kBatched;

  void fields(auto& field) {
    field(1, "category", category);
    field(2, "destination", destination);
    field(3, "mode", mode);
    field.require(mode <= Mode::kOff);
  }
};

// Types that a person chooses about as one.
struct Category {
  std::string name;
  std::string label;  // JSON, for the host.
  std::vector<std::string> types;
  bool is_transactional = false;
  std::vector<DestinationMode> deliver;

  void fields(auto& field) {
    field(1, "name", name);
    field(2, "label", label);
    field(3, "types", types);
    field(4, "isTransactional", is_transactional);
    field(5, "deliver", dictionary(deliver));
  }
};

// What a deployment, or a tenant, gives its accounts.
struct Defaults {
  std::vector<Category> categories;
  std::string destinations;  // The JSON of the changes that add them. Empty for none.

  void fields(auto& field) {
    field(1, "categories", categories);
    field(2, "destinations", destinations);
  }
};

// The categories of one account: its tenant's, and then those of the deployment with other names.
class Categories {
 public:
  Categories(const Defaults& deployment, const Defaults& tenant);

  // Of several that match, a transactional one, and else the first. Null for none.
  const Category* of_type(std::string_view type) const;
  const Category* named(std::string_view name) const;
  bool is_transactional(std::string_view type) const;
  bool has_transactional() const;
  const std::vector<const Category*>& all() const { return all_; }

 private:
  const Category* search(std::string_view type) const;

  std::vector<const Category*> all_;
  mutable std::map<std::string, const Category*, std::less<>> by_type_;
};

}  // namespace sumbucket
