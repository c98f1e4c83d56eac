#include "ledger/id_set.h"

#include <algorithm>
#include <bit>

namespace sumbucket {

const Sighting* IdSet::find(Hash64 id, Millis now_ms) const {
  if (slots_.empty()) return nullptr;
  const std::uint32_t index = slots_[slot_of(id)];
  if (index == kFreeSlot || index < oldest_) return nullptr;
  return now_ms - log_[index].at_ms < kIdLifetimeMs ? &log_[index] : nullptr;
}

void IdSet::remember(Sighting sighting) {
  if (log_.size() * 8 >= slots_.size() * 5) rebuild();
  std::uint32_t& slot = slots_[slot_of(sighting.id)];
  if (slot == kFreeSlot || slot < oldest_) ++size_;
  slot = static_cast<std::uint32_t>(log_.size());
  log_.push_back(sighting);
  for (; size_ > kMaxIds; ++oldest_) {
    if (is_last_sighting(oldest_)) --size_;
  }
}

std::vector<Sighting> IdSet::live(Millis now_ms) const {
  std::vector<Sighting> live;
  for (std::size_t i = oldest_; i < log_.size(); ++i) {
    if (is_last_sighting(i) && now_ms - log_[i].at_ms < kIdLifetimeMs) live.push_back(log_[i]);
  }
  return live;
}

std::size_t IdSet::memory_bytes() const {
  return log_.capacity() * sizeof(Sighting) + slots_.capacity() * sizeof(std::uint32_t);
}

std::size_t IdSet::slot_of(Hash64 id) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = static_cast<std::size_t>(id) & mask;
  const Hash64 bare = with_fate(id, {});
  while (slots_[slot] != kFreeSlot && with_fate(log_[slots_[slot]].id, {}) != bare)
    slot = (slot + 1) & mask;
  return slot;
}

bool IdSet::is_last_sighting(std::size_t index) const {
  return slots_[slot_of(log_[index].id)] == index;
}

void IdSet::rebuild() {
  const std::size_t slot_count = std::bit_ceil(std::max<std::size_t>(size_ * 2 + 1, 16));
  std::vector<Sighting> kept;
  kept.reserve(slot_count * 5 / 8);
  for (std::size_t i = oldest_; i < log_.size(); ++i) {
    if (is_last_sighting(i)) kept.push_back(log_[i]);
  }
  log_ = std::move(kept);
  oldest_ = 0;
  slots_.assign(slot_count, kFreeSlot);
  for (std::uint32_t i = 0; i < log_.size(); ++i) slots_[slot_of(log_[i].id)] = i;
}

}  // namespace sumbucket
