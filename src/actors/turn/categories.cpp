#include "actors/turn/categories.h"

#include <algorithm>

#include "base/wildcard.h"

namespace sumbucket {

Categories::Categories(const Defaults& deployment, const Defaults& tenant) {
  for (const Defaults* defaults : {&tenant, &deployment}) {
    for (const Category& category : defaults->categories) {
      if (named(category.name) == nullptr) all_.push_back(&category);
    }
  }
}

const Category* Categories::of_type(std::string_view type) const {
  if (all_.empty() || type.empty()) return nullptr;
  const auto known = by_type_.find(type);
  return known == by_type_.end() ? by_type_.emplace(type, search(type)).first->second
                                 : known->second;
}

const Category* Categories::search(std::string_view type) const {
  const Category* found = nullptr;
  for (const Category* category : all_) {
    if ((found != nullptr && !category->is_transactional) || !matches_any(category->types, type))
      continue;
    if (category->is_transactional) return category;
    found = category;
  }
  return found;
}

const Category* Categories::named(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &Category::name);
  return found == all_.end() ? nullptr : *found;
}

bool Categories::is_transactional(std::string_view type) const {
  const Category* category = of_type(type);
  return category != nullptr && category->is_transactional;
}

bool Categories::has_transactional() const {
  return std::ranges::any_of(all_, &Category::is_transactional);
}

}  // namespace sumbucket
