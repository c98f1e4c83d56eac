#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "delivery/outcome.h"
#include "delivery/retry.h"
#include "ledger/event_log.h"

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
  bool is_resend = false;   // A resend does not keep its lane's bucket waiting.
  bool heeds_quiet_hours = false;
  std::optional<Key> unswept;  // Its rows from here on have yet to be swept.
  Millis queued_ms = 0;
  Millis due_ms = 0;  // The next attempt; while leased, the end of the lease.
  bool leased = false;
  std::uint32_t attempts = 0;
  Outcome::Result last_outcome = Outcome::Result::kRetry;
  std::string error;  // Of the last attempt.
  EventRange events;
  Stamps stamps;  // The mailer's at the last attempt, and the sender's when it was frozen.
  std::optional<Millis> deferred_since_ms;
  std::uint32_t provider = 0;                   // Of the last attempt: its place among the mailers.
  std::optional<std::uint32_t> unsure_attempt;  // The first that this provider may have taken.
  std::vector<Try> tries;                       // The last few.
  Outcome::Owner last_owner = Outcome::Owner::kProvider;

  // Otherwise it may be with the provider at this moment.
  bool is_at_rest(Millis now_ms) const { return !leased || due_ms <= now_ms; }
  // Ends its wait for a retry.
  void hasten(Millis now_ms) {
    if (!leased) due_ms = std::min(due_ms, now_ms);
  }

  void fields(auto& field) {
    field(1, email);
    field(2, lane);
    field(3, event_count);
    field(4, detail_count);
    field(5, detail_bytes);
    field(6, has_digest);
    field(7, is_resend);
    field(8, heeds_quiet_hours);
    field(9, unswept);
    field(10, queued_ms);
    field(11, due_ms);
    field(12, leased);
    field(13, attempts);
    field(14, last_outcome);
    field(15, error);
    field(16, events);
    field(17, stamps);
    field(18, deferred_since_ms);
    field(19, provider);
    field(20, unsure_attempt);
    field(21, tries);
    field(22, last_owner);
  }
};

// Oldest first. While a lane has an email here, its new events gather in the bucket.
using Outbox = std::vector<OutboxEntry>;

OutboxEntry* find_entry(Outbox& outbox, std::uint64_t email);
const OutboxEntry* unsettled_of(const Outbox& outbox, std::uint32_t lane);

// Starts an attempt.
void lease(OutboxEntry& entry, Millis now_ms, Millis lease_ms, std::uint32_t provider);

// A provider that may have taken the email gets it again, under the same key, before another does.
std::optional<std::uint32_t> pinned_provider(const OutboxEntry& entry);

// The provider that last turned down this email's sender or recipient. Another may take them.
std::optional<std::uint32_t> declining_provider(const OutboxEntry& entry);

// Whether it last failed for its own recipient or sender, while other mail could go.
bool has_failed_alone(const OutboxEntry& entry);

void note_try(OutboxEntry& entry, Try attempt);

// Ends an attempt that neither sent the email nor ruled that out. There is no last attempt.
// With other providers to move to, it does not wait for this one to be put right.
void back_off(OutboxEntry& entry, Millis now_ms, std::uint64_t jitter_seed, const Outcome& outcome,
              std::size_t provider_count = 1);

// Whether a recipient that keeps being deferred is to be given up.
bool has_been_deferred_too_long(const OutboxEntry& entry, Millis now_ms);

// An email that failed for its setup was not taken, so it can safely be rendered again under
// another key.
bool needs_new_sender(const OutboxEntry& entry, const Stamps& current);

// Ends the wait of an email that failed under other settings.
void follow_settings(OutboxEntry& entry, const Stamps& current, Millis now_ms);

// A wait that is longer than any that is set means that the clock stepped back.
void follow_clock(OutboxEntry& entry, Millis now_ms, Millis lease_ms);

}  // namespace sumbucket
