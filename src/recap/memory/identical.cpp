#include "recap/memory/identical.h"

#include <algorithm>

namespace sumbucket {

IdenticalEvents::Entry& IdenticalEvents::entry_for(std::uint32_t hash, Millis at_ms) {
  constexpr std::size_t kMaxEntries = 160;
  for (Entry& entry : entries_) {
    if (entry.hash == hash) return entry;
  }
  if (entries_.size() < kMaxEntries) return entries_.emplace_back(Entry{hash, at_ms});
  // A flood of events that all differ competes with itself.
  const auto worth = [](const Entry& entry) {
    return entry.last_ms + (entry.told.once() != 0 ? 2 * kHourMs : 0);
  };
  return *std::ranges::min_element(entries_, {}, worth) = {hash, at_ms};
}

void IdenticalEvents::forget(Millis next_ms, Millis now_ms) {
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.last_ms > now_ms || next_ms - entry.last_ms >= kDayMs;
  });
}

}  // namespace sumbucket
