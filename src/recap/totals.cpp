#include "recap/totals.h"

#include <algorithm>
#include <functional>

namespace sumbucket {

void Totals::add(std::string_view type) {
  if (const auto total = std::ranges::find(types_, type, &TypeTotal::type); total != types_.end()) {
    ++total->count;
  } else if (type.empty() || types_.size() == kMaxTypes) {
    ++other_;
  } else {
    types_.push_back({std::string(type), 1});
  }
}

std::uint64_t Totals::remove(std::string_view type) {
  const auto total = std::ranges::find(types_, type, &TypeTotal::type);
  if (total == types_.end()) return 0;
  const std::uint64_t count = total->count;
  types_.erase(total);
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
