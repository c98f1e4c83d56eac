#include "base/zone.h"

#include <algorithm>

namespace sumbucket {
namespace {

// `offsets` must not be empty.
auto offset_at(const std::vector<ZoneOffset>& offsets, Millis at_ms) {
  const auto next = std::ranges::upper_bound(offsets, at_ms, {}, &ZoneOffset::from_ms);
  return next == offsets.begin() ? next : next - 1;
}

}  // namespace

Millis Zone::local_of(Millis at_ms) const {
  return offsets_.empty() ? at_ms : at_ms + offset_at(offsets_, at_ms)->offset_ms;
}

Millis Zone::reaches(Millis local_ms, Millis from_ms) const {
  if (offsets_.empty()) return std::max(local_ms, from_ms);
  for (auto offset = offset_at(offsets_, from_ms);; from_ms = (++offset)->from_ms) {
    const Millis at_ms = std::max(local_ms - offset->offset_ms, from_ms);
    if (offset + 1 == offsets_.end() || at_ms < (offset + 1)->from_ms) return at_ms;
  }
}

}  // namespace sumbucket
