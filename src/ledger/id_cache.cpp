#include "ledger/id_cache.h"

namespace sumbucket {

CachedIds& IdCache::open(Token token) {
  recount_newest();
  const auto [found, is_new] = by_token_.try_emplace(token);
  if (is_new) {
    found->second = entries_.insert(entries_.begin(), {.token = token});
  } else {
    entries_.splice(entries_.begin(), entries_, found->second);
  }
  while (counted_bytes_ > budget_bytes_ && entries_.size() > 1) forget(entries_.back().token);
  return entries_.front().ids;
}

void IdCache::forget(Token token) {
  const auto found = by_token_.find(token);
  if (found == by_token_.end()) return;
  counted_bytes_ -= found->second->counted_bytes;
  entries_.erase(found->second);
  by_token_.erase(found);
}

std::size_t IdCache::memory_bytes() {
  recount_newest();
  return counted_bytes_;
}

void IdCache::recount_newest() {
  if (entries_.empty()) return;
  constexpr std::size_t kNodeOverheadBytes = 96;
  Entry& entry = entries_.front();
  counted_bytes_ -= entry.counted_bytes;
  entry.counted_bytes = sizeof entry + kNodeOverheadBytes + entry.ids.set.memory_bytes() +
                        entry.ids.unsealed.capacity() * sizeof(Sighting);
  counted_bytes_ += entry.counted_bytes;
}

}  // namespace sumbucket
