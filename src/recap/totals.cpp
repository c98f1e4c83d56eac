#include "recap/totals.h"

#include <algorithm>
#include <functional>

#include "base/wildcard.h"

namespace sumbucket {

void CommonTypes::add(std::string_view type) {
  if (type.empty()) return;
  if (const auto total = std::ranges::find(types, type, &TypeTotal::type); total != types.end()) {
    ++total->count;
  } else if (types.size() < kTracked) {
    types.push_back({std::string(type), 1});
  } else {
    for (TypeTotal& each : types) --each.count;
    std::erase_if(types, [](const TypeTotal& each) { return each.count == 0; });
  }
}

void Totals::make_room_for(const CommonTypes& common) {
  Totals candidates;
  candidates.types_ = common.types;
  std::vector<TypeTotal> largest = candidates.ranked();
  largest.resize(std::min(largest.size(), kMaxTypes));
  for (const TypeTotal& total : common.types) {
    const auto is_in = [&](const std::vector<TypeTotal>& list) {
      return std::ranges::find(list, total.type, &TypeTotal::type) != list.end();
    };
    if (types_.size() < kMaxTypes && is_in(largest) && !is_in(types_))
      types_.push_back({total.type, 0});
  }
}

void Totals::add(std::string_view type) {
  if (const auto total = std::ranges::find(types_, type, &TypeTotal::type); total != types_.end()) {
    ++total->count;
  } else if (type.empty() || types_.size() == kMaxTypes) {
    ++other_;
  } else {
    types_.push_back({std::string(type), 1});
  }
}

std::uint64_t Totals::remove(std::string_view pattern) {
  const auto is_removed = [&](const TypeTotal& total) { return matches(pattern, total.type); };
  std::uint64_t count = 0;
  for (const TypeTotal& total : types_) count += is_removed(total) ? total.count : 0;
  std::erase_if(types_, is_removed);
  return count;
}

std::vector<TypeTotal> Totals::ranked() const {
  std::vector<TypeTotal> ranked;
  for (const TypeTotal& total : types_) {
    ranked.insert(std::ranges::upper_bound(ranked, total.count, std::greater(), &TypeTotal::count),
                  total);
  }
  return ranked;
}

}  // namespace sumbucket
