#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "delivery/outcome.h"
#include "delivery/retry.h"
#include "storage/record.h"

namespace sumbucket {

inline constexpr std::size_t kMaxResends = 100;
inline constexpr Millis kLongestRetryAfterMs = kDayMs;

// What the head record knows of an undelivered email.
struct OutboxEntry {
  std::uint64_t email = 0;
  std::uint32_t lane = 0;
  std::uint64_t event_count = 0;
  std::uint64_t detail_count = 0;  // Those of them whose details are kept.
  std::uint64_t detail_bytes = 0;
  bool has_digest = false;  // Part of a large recap has been read, and the rest is to come.
  bool is_resend = false;   // A resend does not take its stream's slot.
  bool heeds_quiet_hours = false;
  std::optional<Key> unswept;  // Its rows from here on may hold a type that has been muted.
  Millis queued_ms = 0;
  Millis due_ms = 0;  // The next attempt; while leased, the end of the lease.
  bool leased = false;
  std::uint32_t attempts = 0;
  Outcome::Kind last_outcome = Outcome::Kind::kRetry;
  std::string error;  // Of the last attempt.

  // Otherwise it may be with the provider at this moment.
  bool is_at_rest(Millis now_ms) const { return !leased || due_ms <= now_ms; }
};

template <class Archive>
void fields(Archive& archive, OutboxEntry& entry) {
  archive(entry.email, entry.lane, entry.event_count, entry.detail_count, entry.detail_bytes,
          entry.has_digest, entry.is_resend, entry.heeds_quiet_hours, entry.unswept,
          entry.queued_ms, entry.due_ms, entry.leased, entry.attempts, entry.last_outcome,
          entry.error);
}

// Oldest first. Each stream has one slot: while it is taken, new events gather in the bucket.
using Outbox = std::vector<OutboxEntry>;

OutboxEntry* find_entry(Outbox& outbox, std::uint64_t email);
const OutboxEntry* slot_holder(const Outbox& outbox, std::uint32_t lane);

// Starts an attempt.
void lease(OutboxEntry& entry, Millis now_ms);

// Ends an attempt that neither sent the email nor ruled that out. There is no last attempt.
void back_off(OutboxEntry& entry, Millis now_ms, std::uint64_t jitter_seed, const Outcome& outcome);

// A wait that is longer than any that is set means that the clock stepped back.
void follow_clock(OutboxEntry& entry, Millis now_ms);

}  // namespace sumbucket
