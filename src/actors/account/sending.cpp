#include "actors/account/sending.h"

#include <algorithm>

#include "actors/account/delivery_news.h"
#include "actors/account/feed.h"
#include "actors/account/release.h"

namespace sumbucket {
namespace {

void enqueue(Turn& turn, std::uint64_t number, Email& email) {
  turn.store.put(email_key(number), email);
  const bool was_asked_for = email.reason == Reason::kFlush || email.reason == Reason::kResend ||
                             email.reason == Reason::kDigest || email.reason == Reason::kUrgent;
  // A resend's attempts count on, so that a late outcome of an earlier one is known as such.
  turn.head.outbox.push_back({.email = number,
                              .lane = email.events.lane,
                              .event_count = email.count,
                              .detail_count = email.count - email.dropped.count,
                              .detail_bytes = email.detail_bytes,
                              .is_resend = email.reason == Reason::kResend,
                              .heeds_quiet_hours = !was_asked_for,
                              .queued_ms = turn.now_ms,
                              .due_ms = turn.now_ms,
                              .attempts = email.attempts,
                              .events = email.events,
                              .tries = email.tries});
}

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

}  // namespace

std::string why_unreachable(const Destination& destination) {
  return destination.is_stopped ? "The destination has stopped: set its url again"
                                : "The account has no address: set its email first";
}

void close_bucket(Turn& turn, std::uint32_t lane_index) {
  Lane& lane = turn.head.lanes[lane_index];
  const Reason reason = release_of(turn, lane).reason;
  const Bucket bucket = close(lane.stream, turn.now_ms);
  Email email{.nonce = turn.random,
              .stream = lane.name,
              .events = turn.head.open_events(lane_index),
              .count = bucket.count,
              .detail_bytes = std::exchange(lane.open_bytes, 0),
              .dropped = std::exchange(lane.dropped, {}),
              .oldest_ms = bucket.opened_ms,
              .newest_ms = lane.stream.pace.last_arrival_ms,
              .closed_ms = turn.now_ms,
              .reason = reason,
              .news = std::exchange(lane.news, {}),
              .destination = turn.head.destination(lane.slot).name};
  if (lane.stored_emails == 0) lane.first_kept = lane.first_open_event;
  lane.kept_end = lane.first_open_event = lane.next_event;
  lane.storm.on_close(reason);
  ++lane.stored_emails;
  enqueue(turn, turn.head.next_email++, email);
  turn.head.outbox.back().unswept = std::exchange(lane.unswept, std::nullopt);
}

void close_due_buckets(Turn& turn) {
  const Head& head = turn.head;
  for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane) {
    const std::uint32_t slot = head.lanes[lane].slot;
    if (!turn.is_paced(slot) && head.destination(slot).is_reachable() &&
        release_of(turn, head.lanes[lane]).at_ms <= turn.now_ms &&
        unsettled_of(head.outbox, lane) == nullptr) {
      close_bucket(turn, lane);
    }
  }
}

void retry_later(Turn& turn, OutboxEntry& entry, const Outcome& outcome) {
  const std::uint32_t slot = turn.head.lanes[entry.lane].slot;
  Destination& destination = turn.head.destination(slot);
  turn.note_error(outcome.text, slot);
  back_off(entry, turn.now_ms, static_cast<std::uint64_t>(turn.head.incarnation), outcome,
           slot == 0 ? turn.deployment.providers.size() : 1);
  follow_settings(entry, turn.stamps(), turn.now_ms);
  if (destination.standing != Standing::kSubscribed) entry.due_ms = turn.now_ms;  // To be withheld.
  if (outcome.result == Outcome::Result::kGone && slot > 0 &&
      !std::exchange(destination.is_stopped, true))
    tell_of_stop(turn, slot);
}

void renew_lease(Turn& turn, std::uint64_t number, std::uint32_t attempt) {
  OutboxEntry* entry = find_entry(turn.head.outbox, number);
  if (entry != nullptr && entry->leased && entry->attempts == attempt) {
    entry->due_ms = turn.now_ms + turn.lease_ms;
  }
}

void settle(Turn& turn, const Outcome& outcome) {
  OutboxEntry* entry = find_entry(turn.head.outbox, outcome.number);
  if (entry == nullptr) return;
  // A success counts whenever it is heard of; a failure only if no later attempt has begun.
  const bool is_current = entry->leased && entry->attempts == outcome.attempt;
  if (outcome.result != Outcome::Result::kSent && !is_current) return;
  const std::uint32_t slot = turn.head.lanes[entry->lane].slot;
  const std::string& provider = slot == 0 ? turn.deployment.provider(entry->provider).name
                                          : turn.head.destination(slot).endpoint.channel;
  note_try(*entry, {provider, outcome.result, turn.now_ms});
  const bool is_final = outcome.result == Outcome::Result::kSent ||
                        outcome.result == Outcome::Result::kRefused ||
                        (outcome.result == Outcome::Result::kDeferred &&
                         has_been_deferred_too_long(*entry, turn.now_ms));
  if (outcome.result == Outcome::Result::kGone) {
    // That says nothing of a URL that has been set since.
    const std::optional<Email> old = turn.store.expect<Email>(email_key(outcome.number));
    if (old && old->address != turn.head.destination(slot).address)
      return retry_later(turn, *entry, {.result = Outcome::Result::kRetry, .text = outcome.text});
  }
  if (!is_final) {
    retry_later(turn, *entry, outcome);
    return;
  }
  std::optional<Email> email = turn.store.expect<Email>(email_key(outcome.number));
  if (!email) return;
  const bool sent = outcome.result == Outcome::Result::kSent;
  if (!sent) turn.note_error(outcome.text, slot);
  email->error = sent ? "" : outcome.text;
  email->response = sent ? outcome.text : "";
  finish_email(turn, outcome.number, std::move(*email),
               sent ? Email::State::kSent : Email::State::kFailed, turn.now_ms);
}

void finish_email(Turn& turn, std::uint64_t number, Email email, Email::State state, Millis at_ms) {
  Head& head = turn.head;
  const OutboxEntry& entry = *find_entry(head.outbox, number);
  Destination& destination = head.destination_of(entry.lane);
  Counters& counters = destination.counters;
  counter_of(counters, state) += entry.event_count;
  if (state == Email::State::kSent) ++counters.emails;
  if (entry.has_digest) turn.store.erase(key_of(kDigestSpace, number));
  email.state = state;
  email.settled_ms = at_ms;
  email.attempts = entry.attempts;
  email.tries = entry.tries;
  email.events.lane = entry.lane;
  if (state == Email::State::kSent && destination.is_feed() &&
      email.address == destination.address) {
    add_to_feed(head, number, email.events);
  } else {
    email.frozen.clear();
  }
  if (state == Email::State::kSent || state == Email::State::kFailed)
    tell_of_email(turn, number, email);
  turn.store.put(email_key(number), email);
  head.oldest_settled_ms = std::min(head.oldest_settled_ms, at_ms);
  std::erase_if(head.outbox, [&](const OutboxEntry& other) { return other.email == number; });
}

std::uint64_t flush(Turn& turn) {
  if (!turn.require_existing()) return 0;
  std::uint64_t pending = 0;
  for (std::uint32_t slot = 0; slot < turn.head.slot_count(); ++slot) {
    if (turn.head.destination(slot).is_reachable())
      pending = std::max(pending, pending_for(turn.head, slot));
  }
  if (pending == 0 && pending_events(turn.head) > 0 &&
      !turn.head.destination(turn.head.main_slot()).is_reachable())
    turn.store.fail(
        {Fault::Code::kConflict, why_unreachable(turn.head.destination(turn.head.main_slot()))});
  for (Lane& lane : turn.head.lanes) {
    if (lane.purpose == Lane::Purpose::kRecap) flush(lane.stream, turn.now_ms);
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    entry.heeds_quiet_hours = false;
    if (!entry.leased) entry.due_ms = std::min(entry.due_ms, turn.now_ms);
  }
  return pending;
}

void resend(Turn& turn, std::uint64_t number) {
  Head& head = turn.head;
  std::optional<Email> email = turn.require_email(number);
  if (!email) return;
  Destination& destination = head.destination_of(email->events.lane);
  std::string conflict;
  if (email->state != Email::State::kFailed) {
    conflict =
        "Only a failed email can be resent; this one is " + std::string(name_of(email->state));
  } else if (destination.name != email->destination) {
    conflict = "Its destination has been removed";
  } else if (!destination.is_reachable()) {
    conflict = why_unreachable(destination);
  } else if (destination.standing != Standing::kSubscribed) {
    conflict = "The address is " + std::string(name_of(destination.standing));
  } else if (std::ranges::count(head.outbox, true, &OutboxEntry::is_resend) >=
             std::ptrdiff_t{kMaxResends}) {
    conflict = std::to_string(kMaxResends) + " resends are already waiting";
  }
  if (!conflict.empty()) {
    turn.store.fail({Fault::Code::kConflict, std::move(conflict)});
    return;
  }
  email->state = Email::State::kPending;
  email->settled_ms = kNever;
  email->reason = Reason::kResend;
  destination.counters.failed -= std::min(destination.counters.failed, email->count);
  enqueue(turn, number, *email);
  if (head.preferences.mutes_any()) head.outbox.back().unswept = 0;
}

}  // namespace sumbucket
