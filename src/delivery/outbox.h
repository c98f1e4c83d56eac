#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"
#include "delivery/retry.h"

namespace sumbucket {

inline constexpr std::size_t kMaxResends = 100;

// What the head record knows of an undelivered email.
struct OutboxEntry {
  std::uint64_t email = 0;
  std::uint32_t lane = 0;
  std::uint64_t event_count = 0;
  std::uint64_t detail_count = 0;  // Those of them whose details are kept.
  std::uint64_t detail_bytes = 0;
  bool has_digest = false;  // Part of a large recap has been read, and the rest is to come.
  bool is_resend = false;   // A resend does not take its stream's slot.
  Millis queued_ms = 0;
  Millis due_ms = 0;  // The next attempt; while leased, the end of the lease.
  bool leased = false;
  std::uint32_t attempts = 0;
  std::string error;  // Of the last attempt.
};

template <class Archive>
void fields(Archive& archive, OutboxEntry& entry) {
  archive(entry.email, entry.lane, entry.event_count, entry.detail_count, entry.detail_bytes,
          entry.has_digest, entry.is_resend, entry.queued_ms, entry.due_ms, entry.leased,
          entry.attempts, entry.error);
}

// Oldest first. Each stream has one slot: while it is taken, new events gather in the bucket.
using Outbox = std::vector<OutboxEntry>;

OutboxEntry* find_entry(Outbox& outbox, std::uint64_t email);
const OutboxEntry* slot_holder(const Outbox& outbox, std::uint32_t lane);

// Starts an attempt.
void lease(OutboxEntry& entry, Millis now_ms);

// Ends an attempt that met a passing fault. There is no last attempt.
void back_off(OutboxEntry& entry, Millis now_ms, std::uint64_t jitter_seed, std::string error);

}  // namespace sumbucket
