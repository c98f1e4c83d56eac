#include "account/retention.h"

#include <algorithm>

#include "account/sending.h"

namespace sumbucket {
namespace {

constexpr std::uint64_t kMaxEventsErasedPerTurn = 20'000;
constexpr std::uint32_t kRecordsPerRead = 256;
constexpr Millis kPauseAfterDamageMs = kHourMs;

Millis retention_end_ms(const Turn& turn, Millis since_ms) {
  return since_ms == kNever ? kNever : since_ms + turn.config.retention_ms;
}

Millis bucket_expiry_ms(const Turn& turn, const Lane& lane) {
  const Bucket& bucket = lane.stream.bucket;
  if (!turn.head.address.empty() || bucket.count == 0) return kNever;
  return retention_end_ms(turn, bucket.opened_ms);
}

Millis entry_expiry_ms(const Turn& turn, const OutboxEntry& entry) {
  return turn.head.address.empty() ? retention_end_ms(turn, entry.queued_ms) : kNever;
}

// By then its series is dropped, and its next event goes at once with or without it.
Millis lane_expiry_ms(const Lane& lane) {
  if (lane.name.empty() || lane.stored_emails > 0 || lane.stream.bucket.count > 0) return kNever;
  constexpr Millis kSeriesLifeMs = (Series::kLength + 1) * kMinuteMs;
  return lane.stream.pace.last_arrival_ms + std::max(kSeriesLifeMs, kQuietMs);
}

bool erase_rows(Turn& turn, const EventRange& events) {
  if (holds_unsealed_ids(turn.head.ids, events.keys())) {
    CachedIds* ids = turn.ids();
    if (ids == nullptr) return false;
    seal_ids(turn.head.ids, turn.store, turn.now_ms, *ids);
  }
  turn.store.erase(events.keys());
  return true;
}

void expire_unaddressed_events(Turn& turn, std::uint32_t lane_index) {
  Lane& lane = turn.head.lanes[lane_index];
  const EventRange open{lane_index, lane.first_open_event, lane.next_event};
  EventRange expired{lane_index, open.first, open.first};
  Totals totals = lane.open_totals;
  Millis oldest_ms = lane.stream.bucket.opened_ms;
  std::uint32_t rows = 0;
  const bool scanned =
      turn.store.scan<LogRow>(open.keys(), kRecordsPerRead, [&](Key key, LogRow& row) {
        oldest_ms = row.at_ms;
        if (retention_end_ms(turn, row.at_ms) > turn.now_ms) return false;
        for (const LoggedEvent& event : row.events) totals.remove(event.type);
        expired.end = number_of(key) + 1;
        return ++rows < kRecordsPerRead && expired.size() < kMaxEventsErasedPerTurn;
      });
  if (scanned && rows == 0 && retention_end_ms(turn, oldest_ms) <= turn.now_ms) {
    turn.store.fail(damaged(open.keys().from, "is missing"));
  }
  if (!turn.store.ok() || !erase_rows(turn, expired)) return;

  turn.head.counters.expired += expired.size();
  lane.first_open_event = expired.end;
  lane.open_totals = expired.end == open.end ? Totals() : std::move(totals);
  lane.stream.bucket.count -= static_cast<std::uint32_t>(expired.size());
  lane.stream.bucket.opened_ms = oldest_ms;
  if (lane.stream.bucket.count == 0) close(lane.stream, turn.now_ms);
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
    if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email))) {
      finish_email(turn, entry.email, std::move(*email), Email::State::kExpired, entry.queued_ms);
    }
    return;
  }
}

// Erases up to `budget` of its events, and with the last of them the record itself.
bool erase_email(Turn& turn, Key key, Email& email, std::uint64_t& budget) {
  EventRange erased = email.events;
  erased.end = std::min(erased.end, erased.first + budget);
  if (erased.lane >= turn.head.lanes.size()) turn.store.fail(damaged(key, "names no stream"));
  if (!turn.store.ok() || !erase_rows(turn, erased)) return false;
  budget -= erased.size();
  email.events.first = erased.end;
  if (email.events.size() > 0) {
    email.state = Email::State::kExpired;  // So that a longer `retention` cannot bring it back.
    turn.store.put(key, email);
    return false;
  }
  turn.store.erase(key);
  --turn.head.lanes[erased.lane].stored_emails;
  return true;
}

void erase_old_emails(Turn& turn) {
  Millis oldest_kept_ms = kNever;
  std::uint64_t event_budget = kMaxEventsErasedPerTurn;
  std::uint32_t erased_emails = 0;
  bool caught_up = true;
  const bool scanned =
      turn.store.scan<Email>(whole_space(kEmailSpace), kRecordsPerRead, [&](Key key, Email& email) {
        // Emails are numbered as they close, and none is settled before it closes.
        if (email.closed_ms > oldest_kept_ms) return false;
        if (!is_past_retention(turn, email)) {
          oldest_kept_ms = std::min(oldest_kept_ms, email.settled_ms);
          return true;
        }
        caught_up =
            erase_email(turn, key, email, event_budget) && ++erased_emails < kRecordsPerRead;
        return caught_up;
      });
  if (scanned && caught_up) turn.head.oldest_settled_ms = oldest_kept_ms;
}

void free_idle_lanes(Turn& turn) {
  std::vector<Lane>& lanes = turn.head.lanes;
  for (Lane& lane : lanes) {
    if (lane_expiry_ms(lane) <= turn.now_ms) lane = {};
  }
  while (!lanes.empty() && lanes.back().name.empty()) lanes.pop_back();
}

}  // namespace

bool is_past_retention(const Turn& turn, const Email& email) {
  return email.state == Email::State::kExpired ||
         retention_end_ms(turn, email.settled_ms) <= turn.now_ms;
}

Millis next_tidy_ms(const Turn& turn) {
  const Head& head = turn.head;
  Millis next_ms = std::min(head.ids.expires_ms, retention_end_ms(turn, head.oldest_settled_ms));
  for (const Lane& lane : head.lanes) {
    next_ms = std::min({next_ms, bucket_expiry_ms(turn, lane), lane_expiry_ms(lane)});
  }
  for (const OutboxEntry& entry : head.outbox)
    next_ms = std::min(next_ms, entry_expiry_ms(turn, entry));
  return std::max(next_ms, head.tidy_after_ms);
}

void tidy(Turn& turn) {
  Head& head = turn.head;
  if (next_tidy_ms(turn) > turn.now_ms) return;
  expire_ids(head.ids, turn.store, turn.now_ms);
  // One or the other: a scan would not see an email that this very turn expired.
  if (retention_end_ms(turn, head.oldest_settled_ms) <= turn.now_ms) {
    erase_old_emails(turn);
  } else {
    expire_unaddressed(turn);
  }
  free_idle_lanes(turn);
  // A damaged old record must not stop new mail.
  if (std::optional<Fault> fault = turn.store.take_fault()) {
    turn.note_error(std::move(fault->message));
    head.tidy_after_ms = turn.now_ms + kPauseAfterDamageMs;
  }
}

}  // namespace sumbucket
