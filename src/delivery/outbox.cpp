#include "delivery/outbox.h"

#include <algorithm>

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
  entry.leased = false;
  entry.due_ms = now_ms + back_off_ms(entry.attempts, jitter_seed + (entry.email << 20));
  entry.error = std::move(error);
}

}  // namespace sumbucket
