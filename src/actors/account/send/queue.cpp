#include <algorithm>
#include <utility>

#include "actors/account/destination/growing.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/send/send.h"
#include "actors/account/wait/waiting.h"

namespace sumbucket {
namespace {

// Each destination, and its urgent mail, has a share of its own.
bool has_used_share(const Turn& turn, const Lane& lane) {
  constexpr std::ptrdiff_t kSendsPerAccount = 4;
  const auto is_out = [&](const OutboxEntry& entry) {
    const Lane& other = turn.head.lanes[entry.lane];
    return !entry.is_at_rest(turn.now_ms) && other.slot == lane.slot &&
           other.is_urgent() == lane.is_urgent();
  };
  return std::ranges::count_if(turn.head.outbox, is_out) >= kSendsPerAccount;
}

void enqueue(Turn& turn, std::uint64_t number, Email& email) {
  turn.store.put(email_key(number), email);
  const bool was_asked_for = email.reason == Reason::kFlush || email.reason == Reason::kResend ||
                             email.reason == Reason::kDigest || email.reason == Reason::kUrgent ||
                             email.reason == Reason::kTransactional;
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

}  // namespace

NextSend next_send(const Turn& turn, Readers destinations) {
  const Head& head = turn.head;
  NextSend next;
  constexpr int kNotDue = 4;
  std::pair<int, Millis> best{kNotDue, kNever};
  const auto consider = [&](const Wait& own, std::uint32_t index, bool is_bucket) {
    const Lane& lane = head.lanes[index];
    if (!has_reader(destinations, lane.slot)) return;
    const Millis at_ms = std::max(own.until_ms, shared_wait(turn, lane).until_ms);
    // It then waits for a send to end, or for its lease to.
    if (at_ms <= turn.now_ms && has_used_share(turn, lane)) return;
    const int rank = at_ms > turn.now_ms
                         ? kNotDue
                         : (may_start_send(turn, lane) ? 0 : 2) + (lane.is_urgent() ? 0 : 1);
    if (std::pair(rank, at_ms) >= best) return;
    best = {rank, at_ms};
    next = {at_ms, index, is_bucket};
  };
  for (const OutboxEntry& entry : head.outbox) consider(own_wait(turn, entry), entry.lane, false);
  for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane) {
    if (unsettled_of(head.outbox, lane) == nullptr)
      consider(own_wait(turn, head.lanes[lane]), lane, true);
  }
  return next;
}

bool may_start_send(const Turn& turn, const Lane& lane) {
  const bool has_room = !turn.channel(lane.slot).uses_mailers ||
                        (lane.is_urgent() ? turn.urgent_room : turn.send_room) > 0;
  return has_room && !has_used_share(turn, lane);
}

Millis queue_place_ms(Turn& turn) {
  const NextSend next = next_send(turn);
  if (next.at_ms > turn.now_ms) return next.at_ms;
  const OutboxEntry* entry = unsettled_of(turn.head.outbox, next.lane);
  const bool is_first_attempt = entry == nullptr || entry->attempts == 0;
  const Lane& lane = turn.head.lanes[next.lane];
  if ((lane.is_urgent() || !turn.channel(lane.slot).uses_mailers) && is_first_attempt)
    return std::min(kUrgentWakeMs, turn.now_ms);
  return std::clamp(turn.head.served_ms, next.at_ms, turn.now_ms);
}

std::optional<NextSend> due_send(const Turn& turn, Readers destinations) {
  const NextSend next = next_send(turn, destinations);
  if (next.at_ms > turn.now_ms || has_sweeping_to_do(turn)) return std::nullopt;
  const Lane& lane = turn.head.lanes[next.lane];
  const bool is_wanted = turn.head.standing_of(lane) == Standing::kSubscribed;
  return is_wanted && may_start_send(turn, lane) ? std::optional(next) : std::nullopt;
}

OutboxEntry* first_due_entry(Turn& turn, std::uint32_t lane) {
  for (OutboxEntry& entry : turn.head.outbox) {
    if (entry.lane == lane && own_wait(turn, entry).until_ms <= turn.now_ms) return &entry;
  }
  return nullptr;
}

void close_bucket(Turn& turn, std::uint32_t lane_index, std::string_view secret) {
  Lane& lane = turn.head.lanes[lane_index];
  const Reason reason = own_wait(turn, lane).reason;
  const Bucket bucket = close(lane.stream, turn.now_ms);
  const bool has_waited_repeats = bucket.gap_from_ms && bucket.other_ms != bucket.opened_ms;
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
              .new_type = lane.storm.new_type,
              .has_waited_repeats = has_waited_repeats,
              .next_repeat_ms = has_waited_repeats ? next_repeat_ms(turn, lane) : kNever,
              .destination = turn.head.destinations[lane.slot].name,
              .secret = std::string(secret)};
  note_growth(turn, lane, turn.head.next_email, email);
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
    if (!turn.is_paced(slot) && head.destinations[slot].is_reachable() &&
        own_wait(turn, head.lanes[lane]).until_ms <= turn.now_ms &&
        unsettled_of(head.outbox, lane) == nullptr) {
      close_bucket(turn, lane);
    }
  }
}

std::uint64_t flush(Turn& turn) {
  if (!turn.require_existing()) return 0;
  std::uint64_t pending = 0;
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) {
    if (turn.head.destinations[slot].is_reachable() && pause_of(turn, slot).until_ms <= turn.now_ms)
      pending = std::max(pending, pending_events(turn.head, reader_bit(slot)));
  }
  const Destination& main = turn.head.destinations[turn.head.main_slot()];
  if (pending == 0 && pending_events(turn.head) > 0 && !main.is_reachable())
    turn.store.fail({Fault::Code::kConflict, main.why_unreachable()});
  for (Lane& lane : turn.head.lanes) {
    if (!lane.is_urgent() && lane.purpose != Lane::Purpose::kHeadsUp)
      flush(lane.stream, turn.now_ms);
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    entry.heeds_quiet_hours = false;
    entry.hasten(turn.now_ms);
  }
  return pending;
}

void resend(Turn& turn, std::uint64_t number) {
  Head& head = turn.head;
  std::optional<Email> email = turn.require_email(number);
  if (!email) return;
  const Lane& lane = head.lanes[email->events.lane];
  Destination& destination = head.destinations[lane.slot];
  std::string conflict;
  if (email->state != Email::State::kFailed) {
    conflict =
        "Only a failed email can be resent; this one is " + std::string(name_of(email->state));
  } else if (destination.name != email->destination) {
    conflict = "Its destination has been removed";
  } else if (!destination.is_reachable()) {
    conflict = destination.why_unreachable();
  } else if (head.standing_of(lane) != Standing::kSubscribed) {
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
  if (!lane.is_transactional()) email->reason = Reason::kResend;
  destination.counters.failed -= std::min(destination.counters.failed, email->count);
  enqueue(turn, number, *email);
  const bool may_be_muted = head.preferences.mutes_any() || !turn.categories().all().empty();
  if (may_be_muted && !lane.is_transactional()) head.outbox.back().unswept = 0;
}

}  // namespace sumbucket
