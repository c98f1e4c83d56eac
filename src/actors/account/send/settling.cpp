#include <algorithm>
#include <utility>

#include "actors/account/destination/alerts.h"
#include "actors/account/destination/feed.h"
#include "actors/account/destination/growing.h"
#include "actors/account/send/send.h"
#include "actors/account/send/telling.h"
#include "actors/account/timer/retention.h"

namespace sumbucket {
namespace {

std::uint64_t& counter_of(Counters& counters, Email::State state) {
  switch (state) {
    case Email::State::kSent:
      return counters.emailed;
    case Email::State::kFailed:
      return counters.failed;
    case Email::State::kMuted:
      return counters.muted;
    case Email::State::kUnsubscribed:
      return counters.unsubscribed;
    case Email::State::kSuppressed:
      return counters.suppressed;
    case Email::State::kCancelled:
      return counters.cancelled;
    case Email::State::kSeen:
      return counters.seen;
    default:
      return counters.expired;
  }
}

SendState settle(Turn& turn, OutboxEntry& entry, const Outcome& outcome) {
  // A success counts whenever it is heard of; a failure only if no later attempt has begun.
  const bool is_current = entry.leased && entry.attempts == outcome.attempt;
  if (outcome.result != Outcome::Result::kSent && !is_current) return state_of(turn, entry);
  const std::uint32_t slot = turn.head.slot_of(entry);
  const std::string& provider = turn.channel(slot).uses_mailers
                                    ? turn.deployment.provider(entry.provider).name
                                    : turn.head.destinations[slot].endpoint.channel;
  note_try(entry, {provider, outcome.result, turn.now_ms});
  const bool is_final = outcome.result == Outcome::Result::kSent ||
                        outcome.result == Outcome::Result::kRefused ||
                        (outcome.result == Outcome::Result::kDeferred &&
                         has_been_deferred_too_long(entry, turn.now_ms));
  if (!is_final) {
    Outcome failure = outcome;
    if (outcome.result == Outcome::Result::kGone) {
      // That says nothing of a URL that has been set since.
      const std::optional<Email> old = turn.store.expect<Email>(email_key(outcome.number));
      if (old && old->address != turn.head.destinations[slot].address)
        failure = {.result = Outcome::Result::kRetry, .text = outcome.text};
    }
    retry_later(turn, entry, failure);
    return SendState::kOpen;
  }
  std::optional<Email> email = turn.store.expect<Email>(email_key(outcome.number));
  if (!email) return SendState::kLeased;
  const bool sent = outcome.result == Outcome::Result::kSent;
  if (!sent) turn.note_error(outcome.text, slot);
  email->error = sent ? "" : outcome.text;
  email->response = sent ? outcome.text : "";
  finish_email(turn, outcome.number, std::move(*email),
               sent ? Email::State::kSent : Email::State::kFailed, turn.now_ms);
  return SendState::kSettled;
}

}  // namespace

std::optional<Report> finish_attempt(Turn& turn, Hash64 incarnation, const Outcome& outcome) {
  OutboxEntry* entry = find_entry(turn.head.outbox, outcome.number);
  if (incarnation != turn.head.incarnation || entry == nullptr) return std::nullopt;
  Destination& destination = turn.head.destination_of(*entry);
  const bool uses_mailers = destination.channel().uses_mailers;
  if (settle(turn, *entry, outcome) == SendState::kSettled) {
    destination.failing_since_ms.reset();
  } else if (!uses_mailers) {
    follow_outage(turn, *entry);
  }
  turn.head.served_ms = turn.now_ms;
  Report report = make_report(turn);
  if (uses_mailers && outcome.result == Outcome::Result::kSent) {
    report.since_last.emails = 1;
    report.since_last.sending_ms = outcome.took_ms;
  }
  return report;
}

void retry_later(Turn& turn, OutboxEntry& entry, const Outcome& outcome) {
  const std::uint32_t slot = turn.head.slot_of(entry);
  Destination& destination = turn.head.destinations[slot];
  turn.note_error(outcome.text, slot);
  back_off(entry, turn.now_ms, static_cast<std::uint64_t>(turn.head.incarnation), outcome,
           turn.channel(slot).uses_mailers ? turn.deployment.providers.size() : 1);
  follow_settings(entry, turn.stamps(), turn.now_ms);
  if (turn.head.standing_of(turn.head.lanes[entry.lane]) != Standing::kSubscribed)
    entry.due_ms = turn.now_ms;  // To be withheld.
  if (outcome.result == Outcome::Result::kGone && !turn.channel(slot).uses_mailers &&
      !std::exchange(destination.is_stopped, true))
    tell_of_stop(turn, slot);
}

void finish_email(Turn& turn, std::uint64_t number, Email email, Email::State state, Millis at_ms) {
  Head& head = turn.head;
  const OutboxEntry& entry = *find_entry(head.outbox, number);
  Destination& destination = head.destination_of(entry);
  turn.alerts(head.slot_of(entry));  // For `review_alerts`.
  turn.has_settled = true;
  Counters& counters = destination.counters;
  counter_of(counters, state) += entry.event_count;
  if (entry.has_digest) turn.store.erase(key_of(kDigestSpace, number));
  email.state = state;
  email.settled_ms = at_ms;
  email.attempts = entry.attempts;
  email.tries = entry.tries;
  email.events.lane = entry.lane;
  if (state != Email::State::kFailed) email.secret.clear();
  const std::uint64_t kept_as =
      state == Email::State::kSent ? join_item(turn, number, email) : number;
  if (state == Email::State::kSent && kept_as == number) ++counters.emails;
  if (state == Email::State::kSent && destination.channel().is_feed &&
      email.address == destination.address) {
    add_to_feed(turn, kept_as, email.events);
  } else {
    email.frozen.clear();
  }
  if (state == Email::State::kSent || state == Email::State::kFailed)
    tell_of_email(turn, kept_as, email);
  turn.store.put(email_key(kept_as), email);
  head.oldest_settled_ms = std::min(head.oldest_settled_ms, at_ms);
  std::erase_if(head.outbox, [&](const OutboxEntry& other) { return other.email == number; });
}

void accept_standing(Turn& turn, std::uint32_t slot, const std::string& address,
                     Standing standing) {
  if (address != turn.head.destinations[slot].address) return;
  turn.head.destinations[slot].standing = standing;
  withhold_pending(turn);
}

void withhold_pending(Turn& turn) {
  Head& head = turn.head;
  // As emails, so that the delivery log can say what became of their events.
  for (std::uint32_t index = 0; index < head.lanes.size(); ++index) {
    const Lane& lane = head.lanes[index];
    if (head.destinations[lane.slot].standing != Standing::kSubscribed &&
        lane.stream.bucket.count > 0)
      close_bucket(turn, index);
  }
  for (const OutboxEntry& entry : Outbox(head.outbox)) {
    const Standing standing = head.standing_of(head.lanes[entry.lane]);
    if (standing == Standing::kSubscribed || !entry.is_at_rest(turn.now_ms)) continue;
    note_withdrawn(turn, entry.events);
    const Email::State state =
        standing == Standing::kSuppressed ? Email::State::kSuppressed : Email::State::kUnsubscribed;
    if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email)))
      finish_email(turn, entry.email, std::move(*email), state, turn.now_ms);
  }
}

}  // namespace sumbucket
