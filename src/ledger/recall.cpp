#include "ledger/recall.h"

namespace sumbucket {

Recall& RecallCache::open(Token token) {
  recount_newest();
  const auto [found, is_new] = by_token_.try_emplace(token);
  if (is_new) {
    found->second = entries_.insert(entries_.begin(), {.token = token});
  } else {
    entries_.splice(entries_.begin(), entries_, found->second);
  }
  while (counted_bytes_ > budget_bytes_ && entries_.size() > 1) forget(entries_.back().token);
  return entries_.front().recall;
}

void RecallCache::forget(Token token) {
  const auto found = by_token_.find(token);
  if (found == by_token_.end()) return;
  counted_bytes_ -= found->second->counted_bytes;
  entries_.erase(found->second);
  by_token_.erase(found);
}

std::size_t RecallCache::memory_bytes() {
  recount_newest();
  return counted_bytes_;
}

void RecallCache::recount_newest() {
  if (entries_.empty()) return;
  constexpr std::size_t kNodeOverheadBytes = 96;
  Entry& entry = entries_.front();
  counted_bytes_ -= entry.counted_bytes;
  const Recall& recall = entry.recall;
  entry.counted_bytes = sizeof entry + kNodeOverheadBytes + recall.ids.memory_bytes() +
                        recall.facts.memory_bytes() +
                        recall.unsealed_ids.capacity() * sizeof(Sighting) +
                        recall.unsealed_facts.capacity() * 2 * sizeof(Fact);
  counted_bytes_ += entry.counted_bytes;
}

}  // namespace sumbucket
