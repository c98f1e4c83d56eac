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

void back_off(OutboxEntry& entry, Millis now_ms, std::uint64_t jitter_seed,
              const Outcome& outcome) {
  // A person has to act, so the first waits, of seconds, would be wasted.
  constexpr std::uint32_t kStepsSkippedWhenHeld = 6;
  const std::uint32_t steps =
      entry.attempts + (outcome.kind == Outcome::Kind::kHeld ? kStepsSkippedWhenHeld : 0);
  entry.leased = false;
  entry.due_ms = now_ms + std::min(outcome.retry_after_ms, kLongestRetryAfterMs) +
                 back_off_ms(steps, jitter_seed + (entry.email << 20));
  entry.last_outcome = outcome.kind;
  entry.error = outcome.text;
}

void follow_clock(OutboxEntry& entry, Millis now_ms) {
  const Millis asked_ms = entry.last_outcome == Outcome::Kind::kLimited ? kLongestRetryAfterMs : 0;
  const Millis longest_wait_ms = entry.error.empty() ? 0 : asked_ms + kLongestBackOffMs;
  entry.due_ms = std::min(entry.due_ms, now_ms + (entry.leased ? kLeaseMs : longest_wait_ms));
}

}  // namespace sumbucket
