#include "actors/account/timer/retention.h"

#include <algorithm>

#include "actors/account/destination/alerts.h"
#include "actors/account/destination/feed.h"
#include "actors/account/log/log.h"
#include "actors/account/send/send.h"

namespace sumbucket {
namespace {

constexpr std::uint64_t kMaxEventsErasedPerTurn = 20'000;
constexpr std::uint32_t kRecordsPerRead = 256;
constexpr Millis kPauseAfterDamageMs = kHourMs;
// However short `retention` is, an outage of less than this loses nothing.
constexpr Millis kPassingOutageMs = kDayMs;

Millis retention_end_ms(const Turn& turn, Millis since_ms) {
  return since_ms == kNever ? kNever : since_ms + turn.retention_ms;
}

Millis bucket_expiry_ms(const Turn& turn, const Lane& lane) {
  const Bucket& bucket = lane.stream.bucket;
  if (turn.head.destinations[lane.slot].is_reachable() || bucket.count == 0) return kNever;
  return retention_end_ms(turn, bucket.opened_ms);
}

Millis entry_expiry_ms(const Turn& turn, const OutboxEntry& entry) {
  const bool is_reachable = turn.head.destinations[turn.head.slot_of(entry)].is_reachable();
  return is_reachable ? kNever : retention_end_ms(turn, entry.queued_ms);
}

// By then its series is dropped, and its next event goes at once with or without it.
Millis lane_expiry_ms(const Head& head, const Lane& lane) {
  if (lane.name.empty() || lane.stored_emails > 0 || lane.stream.bucket.count > 0) return kNever;
  // Even if its count of emails is wrong: the outbox indexes the lanes unchecked.
  const auto index = static_cast<std::uint32_t>(&lane - head.lanes.data());
  if (std::ranges::count(head.outbox, index, &OutboxEntry::lane) > 0 ||
      has_unread_front(head, index))
    return kNever;
  constexpr Millis kSeriesLifeMs = (Series::kLength + 1) * kMinuteMs;
  const Millis idle_ms = lane.stream.pace.last_arrival_ms + std::max(kSeriesLifeMs, kQuietMs);
  return std::max(idle_ms, lane.stream.budget.matters_until().value_or(idle_ms));
}

void expire_email(Turn& turn, const OutboxEntry& entry, Email email) {
  note_withdrawn(turn, entry.events);
  finish_email(turn, entry.email, std::move(email), Email::State::kExpired,
               turn.now_ms - turn.retention_ms);
}

void expire_unaddressed(Turn& turn) {
  Head& head = turn.head;
  for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane) {
    if (bucket_expiry_ms(turn, head.lanes[lane]) > turn.now_ms) continue;
    expire_unaddressed_events(turn, lane);
    return;
  }
  for (const OutboxEntry& entry : head.outbox) {
    if (entry_expiry_ms(turn, entry) > turn.now_ms) continue;
    if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email)))
      expire_email(turn, entry, std::move(*email));
    return;
  }
}

// Erases up to `budget` of its events, and with the last of them the record itself.
bool erase_email(Turn& turn, Key key, Email& email, bool is_oldest_of_lane, std::uint64_t& budget) {
  EventRange erased = email.events;
  erased.end = std::min(erased.end, erased.first + budget);
  if (erased.lane >= turn.head.lanes.size()) turn.store.fail(damaged(key, "names no stream"));
  if (!turn.store.ok() || !release_events(turn, erased)) return false;
  if (is_oldest_of_lane) turn.head.lanes[erased.lane].first_kept = erased.end;
  release_item(turn, number_of(key), email);
  budget -= erased.size();
  email.events.first = erased.end;
  if (email.events.size() > 0) {
    email.state = Email::State::kExpired;  // So that a longer `retention` cannot bring it back.
    turn.store.put(key, email);
    return false;
  }
  turn.store.erase(key);
  if (email.has_kinds) turn.store.erase(key_of(kKindTableSpace, number_of(key)));
  --turn.head.lanes[erased.lane].stored_emails;
  return true;
}

void erase_old_emails(Turn& turn) {
  Millis oldest_kept_ms = kNever;
  std::uint64_t event_budget = kMaxEventsErasedPerTurn;
  std::uint32_t erased_emails = 0;
  bool caught_up = true;
  std::vector<std::uint32_t> lanes_with_kept;
  const bool scanned =
      turn.store.scan<Email>(whole_space(kEmailSpace), kRecordsPerRead, [&](Key key, Email& email) {
        // Emails are numbered as they close, and none is settled before it closes.
        if (email.closed_ms > oldest_kept_ms) return false;
        if (!is_past_retention(turn, email)) {
          oldest_kept_ms = std::min(oldest_kept_ms, email.settled_ms);
          lanes_with_kept.push_back(email.events.lane);
          return true;
        }
        const bool is_oldest = std::ranges::count(lanes_with_kept, email.events.lane) == 0;
        caught_up = erase_email(turn, key, email, is_oldest, event_budget) &&
                    ++erased_emails < kRecordsPerRead;
        return caught_up;
      });
  if (scanned && caught_up) turn.head.oldest_settled_ms = oldest_kept_ms;
}

void free_idle_lanes(Turn& turn) {
  std::vector<Lane>& lanes = turn.head.lanes;
  for (Lane& lane : lanes) {
    if (lane_expiry_ms(turn.head, lane) > turn.now_ms) continue;
    if (turn.head.feed_count() > 0)
      turn.head.first_free_event =
          std::max(turn.head.first_free_event.value_or(0), lane.next_event);
    lane = {};
  }
  while (!lanes.empty() && lanes.back().name.empty()) lanes.pop_back();
}

}  // namespace

bool is_past_retention(const Turn& turn, const Email& email) {
  return email.state == Email::State::kExpired ||
         retention_end_ms(turn, email.settled_ms) <= turn.now_ms;
}

Millis next_tidy_ms(Turn& turn) {
  const Head& head = turn.head;
  // Ids lapse by their time, stored or not. So they can wait to be deleted with an email.
  const Millis emails_ms = retention_end_ms(turn, head.oldest_settled_ms);
  Millis next_ms = emails_ms == kNever
                       ? recall_expiry_ms(head.recall, turn.retention_ms)
                       : std::min(emails_ms, facts_expiry_ms(head.recall, turn.retention_ms));
  for (const Lane& lane : head.lanes) {
    next_ms = std::min({next_ms, bucket_expiry_ms(turn, lane), lane_expiry_ms(head, lane)});
    if (has_unread_front(head, &lane - head.lanes.data())) next_ms = turn.now_ms;
  }
  for (const OutboxEntry& entry : head.outbox)
    next_ms = std::min(next_ms, entry_expiry_ms(turn, entry));
  return std::max(next_ms, head.tidy_after_ms);
}

void tidy(Turn& turn) {
  Head& head = turn.head;
  if (turn.has_settled) return;  // A scan would not see those emails.
  expire_recall(head.recall, turn.store, turn.now_ms, turn.retention_ms);
  // One or the other: a scan would not see an email that this very turn expired.
  if (retention_end_ms(turn, head.oldest_settled_ms) <= turn.now_ms) {
    erase_old_emails(turn);
  } else {
    expire_unaddressed(turn);
  }
  if (turn.store.ok()) erase_unread_front(turn);
  free_idle_lanes(turn);
  // A damaged old record must not stop new mail.
  if (turn.note_damage()) head.tidy_after_ms = turn.now_ms + kPauseAfterDamageMs;
}

void follow_outage(Turn& turn, const OutboxEntry& entry) {
  std::optional<Millis>& since_ms = turn.head.destination_of(entry).failing_since_ms;
  if (!since_ms) since_ms = turn.now_ms;
  const Millis cutoff_ms = turn.now_ms - std::max(turn.retention_ms, kPassingOutageMs);
  if (entry.leased || *since_ms > cutoff_ms) return;
  std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email));
  if (email && (entry.is_resend ? entry.queued_ms : email->newest_ms) <= cutoff_ms)
    expire_email(turn, entry, std::move(*email));
}

}  // namespace sumbucket
