#include "delivery/outbox.h"

#include <algorithm>
#include <utility>

namespace sumbucket {
namespace {

// Cloudflare suppresses an address for 24 hours after a soft bounce.
constexpr Millis kLongestDeferralMs = 26 * kHourMs;
constexpr Millis kLongestDeferredWaitMs = kHourMs;

Millis longest_asked_wait_ms(Outcome::Result result) {
  if (result == Outcome::Result::kLimited) return kLongestRetryAfterMs;
  return result == Outcome::Result::kDeferred ? kLongestDeferredWaitMs : 0;
}

}  // namespace

OutboxEntry* find_entry(Outbox& outbox, std::uint64_t email) {
  const auto found = std::ranges::find(outbox, email, &OutboxEntry::email);
  return found == outbox.end() ? nullptr : &*found;
}

const OutboxEntry* unsettled_of(const Outbox& outbox, std::uint32_t lane) {
  for (const OutboxEntry& entry : outbox) {
    if (entry.lane == lane && !entry.is_resend) return &entry;
  }
  return nullptr;
}

std::optional<std::uint32_t> pinned_provider(const OutboxEntry& entry) {
  constexpr std::uint32_t kRetriesThere = 2;
  // A lease that ran out was never settled.
  const bool is_unsure =
      entry.unsure_attempt ? entry.attempts < *entry.unsure_attempt + kRetriesThere : entry.leased;
  return is_unsure ? std::optional(entry.provider) : std::nullopt;
}

std::optional<std::uint32_t> declining_provider(const OutboxEntry& entry) {
  return entry.last_owner == Outcome::Owner::kProvider ? std::nullopt
                                                       : std::optional(entry.provider);
}

bool has_failed_alone(const OutboxEntry& entry) {
  return entry.last_outcome == Outcome::Result::kDeferred || declining_provider(entry).has_value();
}

void note_try(OutboxEntry& entry, Try attempt) {
  constexpr std::size_t kKeptTries = 10;
  if (entry.tries.size() >= kKeptTries) entry.tries.erase(entry.tries.begin());
  entry.tries.push_back(std::move(attempt));
}

void lease(OutboxEntry& entry, Millis now_ms, Millis lease_ms, std::uint32_t provider) {
  if (entry.leased && !entry.unsure_attempt) entry.unsure_attempt = entry.attempts;
  if (std::exchange(entry.provider, provider) != provider) entry.unsure_attempt.reset();
  ++entry.attempts;
  entry.leased = true;
  entry.due_ms = now_ms + lease_ms;
}

void back_off(OutboxEntry& entry, Millis now_ms, std::uint64_t jitter_seed, const Outcome& outcome,
              std::size_t provider_count) {
  // Where a person has to act, or hours have to pass, the first waits, of seconds, would be wasted.
  constexpr std::uint32_t kStepsSkipped = 6;
  // An email that moves alone has somewhere to go only until it has been to each provider.
  const bool has_fallbacks =
      provider_count > (outcome.owner == Outcome::Owner::kProvider ? 1 : entry.attempts);
  const bool is_deferred = outcome.result == Outcome::Result::kDeferred;
  const bool is_slow =
      is_deferred || (outcome.result == Outcome::Result::kNeedsSetup && !has_fallbacks);
  if (is_deferred && !entry.deferred_since_ms) entry.deferred_since_ms = now_ms;
  const Millis asked_ms = is_deferred ? now_ms - *entry.deferred_since_ms
                                      : (has_fallbacks ? 0 : outcome.retry_after_ms);
  if (outcome.may_have_sent && !entry.unsure_attempt) entry.unsure_attempt = entry.attempts;
  entry.leased = false;
  entry.due_ms = now_ms + std::clamp<Millis>(asked_ms, 0, longest_asked_wait_ms(outcome.result)) +
                 back_off_ms(entry.attempts + (is_slow ? kStepsSkipped : 0),
                             jitter_seed + (entry.email << 20));
  entry.last_outcome = outcome.result;
  entry.last_owner = outcome.owner;
  entry.error = outcome.text;
}

bool has_been_deferred_too_long(const OutboxEntry& entry, Millis now_ms) {
  return entry.deferred_since_ms && now_ms - *entry.deferred_since_ms >= kLongestDeferralMs;
}

bool needs_new_sender(const OutboxEntry& entry, const Stamps& current) {
  // Under a lease that ran out, the provider may have taken it after all.
  return !entry.leased && entry.last_outcome == Outcome::Result::kNeedsSetup &&
         entry.stamps.sender != current.sender;
}

void follow_settings(OutboxEntry& entry, const Stamps& current, Millis now_ms) {
  if (entry.leased || entry.error.empty() || entry.stamps.mailer == 0) return;
  if (entry.stamps.mailer != current.mailer || needs_new_sender(entry, current))
    entry.due_ms = std::min(entry.due_ms, now_ms);
}

void follow_clock(OutboxEntry& entry, Millis now_ms, Millis lease_ms) {
  const Millis asked_ms = longest_asked_wait_ms(entry.last_outcome);
  const Millis longest_wait_ms = entry.error.empty() ? 0 : asked_ms + kLongestBackOffMs;
  entry.due_ms = std::min(entry.due_ms, now_ms + (entry.leased ? lease_ms : longest_wait_ms));
}

}  // namespace sumbucket
