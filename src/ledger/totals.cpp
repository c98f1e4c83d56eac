#include "ledger/totals.h"

#include <algorithm>
#include <functional>

namespace sumbucket {

void Totals::add(std::string_view type) {
  if (TypeTotal* total = find(type)) {
    ++total->count;
  } else if (type.empty() || types_.size() == kMaxTypes) {
    ++other_;
  } else {
    types_.push_back({std::string(type), 1});
  }
}

void Totals::remove(std::string_view type) {
  TypeTotal* total = find(type);
  --(total != nullptr ? total->count : other_);
}

std::vector<TypeTotal> Totals::ranked() const {
  std::vector<TypeTotal> ranked;
  for (const TypeTotal& total : types_) {
    if (total.count == 0) continue;
    ranked.insert(std::ranges::upper_bound(ranked, total.count, std::greater(), &TypeTotal::count),
                  total);
  }
  return ranked;
}

TypeTotal* Totals::find(std::string_view type) {
  const auto found = std::ranges::find(types_, type, &TypeTotal::type);
  return found == types_.end() ? nullptr : &*found;
}

}  // namespace sumbucket
