#include "delivery/outbox.h"

#include <algorithm>

#include "base/hash.h"

namespace sumbucket {

OutboxEntry* find_entry(Outbox& outbox, std::uint64_t email) {
  const auto found = std::ranges::find(outbox, email, &OutboxEntry::email);
  return found == outbox.end() ? nullptr : &*found;
}

const OutboxEntry* slot_holder(const Outbox& outbox, std::uint32_t lane) {
  for (const OutboxEntry& entry : outbox) {
    if (entry.lane == lane && !entry.is_resend) return &entry;
  }
  return nullptr;
}

void lease(OutboxEntry& entry, Millis now_ms) {
  ++entry.attempts;
  entry.leased = true;
  entry.due_ms = now_ms + kLeaseMs;
}

void back_off(OutboxEntry& entry, Millis now_ms, std::uint64_t jitter_seed, std::string error) {
  const std::uint32_t doublings = std::clamp(entry.attempts, 1U, 20U) - 1;
  const Millis ceiling_ms = std::min(kSecondMs << doublings, kLongestBackOffMs);
  // Half the wait is random, so that accounts that failed together do not retry together.
  const std::uint64_t random = hash_of({}, jitter_seed + (entry.email << 20) + entry.attempts);
  const auto jitter_ms = static_cast<Millis>(random % static_cast<std::uint64_t>(ceiling_ms / 2));
  entry.leased = false;
  entry.due_ms = now_ms + ceiling_ms - jitter_ms;
  entry.error = std::move(error);
}

}  // namespace sumbucket
