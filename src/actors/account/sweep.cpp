#include "actors/account/sweep.h"

#include <algorithm>

#include "actors/account/lanes.h"
#include "actors/account/sending.h"
#include "actors/account/strike.h"
#include "actors/account/untold_alerts.h"

namespace sumbucket {
namespace {

bool holds_outdated(const Head& head, const EventRange& events) {
  return std::ranges::any_of(head.destination(events.slot).alert_states.outdated,
                             [&](Key event) { return events.keys().contains(event); });
}

bool bucket_needs_sweep(const Head& head, std::uint32_t lane) {
  return head.lanes[lane].unswept || holds_outdated(head, head.open_events(lane));
}

// False if the store needs more. A damaged row ends this sweep, so that it holds up nothing else.
bool was_read(Turn& turn) {
  if (!turn.store.needs().empty()) return false;
  if (std::optional<Fault> fault = turn.store.take_fault())
    turn.note_error(std::move(fault->message));
  return true;
}

std::optional<Struck> strike_unwanted(Turn& turn, const EventRange& events, Dropped& dropped,
                                      std::optional<Key>& unswept) {
  const Preferences& preferences = turn.head.preferences;
  KeyRange rows = events.keys();
  rows.from = std::clamp(*unswept, rows.from, rows.to);
  std::uint64_t seen = 0;
  std::vector<Key> muted;  // In order.
  Struck struck =
      strike_events(turn, rows, {&events, 1}, [&](Key key, Millis at_ms, const LoggedEvent& event) {
        if (preferences.mutes(event.type, event.json)) {
          muted.push_back(key);
          return Fate::kMuted;
        }
        const auto covers = [&](const SeenMark& mark) {
          return mark.covers(at_ms, event) || mark.covers_item(key, event);
        };
        if (events.slot > 0 || std::ranges::none_of(turn.head.seen_marks, covers))
          return Fate::kLogged;
        ++seen;
        return Fate::kSeen;
      });
  if (!was_read(turn)) return std::nullopt;
  unswept = struck.next;
  note_withdrawn(turn, turn.head.lanes[events.lane].slot,
                 [&](Key key) { return std::ranges::binary_search(muted, key); });
  for (const std::string& type : preferences.muted_types) {
    const std::uint64_t count = dropped.totals.remove(type);
    dropped.count -= count;
    struck.count += count;
  }
  turn.head.destination_of(events.lane).counters.muted += struck.count - seen;
  turn.head.counters.seen += seen;
  return struck;
}

std::optional<Struck> strike_outdated(Turn& turn, const EventRange& events) {
  KeyRange rows = events.keys();
  std::vector<Key>& outdated = turn.head.destination(events.slot).alert_states.outdated;
  std::ranges::sort(outdated);
  const auto first = std::ranges::lower_bound(outdated, rows.from);
  const auto end = std::ranges::lower_bound(outdated, rows.to);
  if (first == end) return Struck{};
  rows.from = *first;
  const auto max_rows =
      static_cast<std::uint32_t>(std::min<Key>(*(end - 1) - *first + 1, kRowsStruckPerTurn));
  const auto is_outdated = [&](Key key, Millis, const LoggedEvent&) {
    return std::binary_search(first, end, key) ? Fate::kCancelled : Fate::kLogged;
  };
  const Struck struck = strike_events(turn, rows, {&events, 1}, is_outdated, max_rows);
  if (!was_read(turn)) return std::nullopt;
  outdated.erase(first, std::lower_bound(first, end, struck.next.value_or(rows.to)));
  turn.head.destination_of(events.lane).counters.cancelled += struck.count;
  return struck;
}

void sweep_bucket(Turn& turn, std::uint32_t index) {
  Lane& lane = turn.head.lanes[index];
  const EventRange open = turn.head.open_events(index);
  const std::optional<Struck> struck = lane.unswept
                                           ? strike_unwanted(turn, open, lane.dropped, lane.unswept)
                                           : strike_outdated(turn, open);
  if (!struck) return;
  lane.open_bytes -= struck->bytes;
  withdraw_from_lane(turn, index, struck->count);
}

void sweep_email(Turn& turn, OutboxEntry& entry) {
  std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email));
  if (turn.store.take_fault()) {
    // Claiming it reports the damage.
    entry.unswept.reset();
    entry.events = {};
  }
  if (!email) return;
  email->events.lane = entry.lane;  // The head's has been checked.
  const std::uint64_t seen_before = turn.head.counters.seen;
  const bool is_for_muting = entry.unswept.has_value();
  const std::optional<Struck> struck =
      is_for_muting ? strike_unwanted(turn, email->events, email->dropped, entry.unswept)
                    : strike_outdated(turn, entry.events);
  if (!struck || struck->count == 0) return;
  entry.event_count = email->count -= struck->count;
  entry.detail_count = email->count - email->dropped.count;
  entry.detail_bytes = email->detail_bytes -= struck->bytes;
  email->frozen.clear();
  if (std::exchange(email->has_kinds, false))
    turn.store.erase(key_of(kKindTableSpace, entry.email));
  if (std::exchange(entry.has_digest, false)) turn.store.erase(key_of(kDigestSpace, entry.email));
  if (email->count > 0) {
    turn.store.put(email_key(entry.email), *email);
  } else {
    const Email::State unwanted =
        turn.head.counters.seen > seen_before ? Email::State::kSeen : Email::State::kMuted;
    finish_email(turn, entry.email, std::move(*email),
                 is_for_muting ? unwanted : Email::State::kCancelled, turn.now_ms);
  }
}

}  // namespace

void start_sweep(Turn& turn, bool is_email_alone) {
  for (OutboxEntry& entry : turn.head.outbox) {
    if (!is_email_alone || turn.head.lanes[entry.lane].slot == 0) entry.unswept = 0;
  }
  for (Lane& lane : turn.head.lanes) {
    if (lane.stream.bucket.count > 0 && (!is_email_alone || lane.slot == 0)) lane.unswept = 0;
  }
}

bool needs_sweep(const Turn& turn, const OutboxEntry& entry) {
  return entry.is_at_rest(turn.now_ms) &&
         (entry.unswept || holds_outdated(turn.head, entry.events));
}

bool has_sweeping_to_do(const Turn& turn) {
  for (std::uint32_t lane = 0; lane < turn.head.lanes.size(); ++lane) {
    if (bucket_needs_sweep(turn.head, lane)) return true;
  }
  return std::ranges::any_of(turn.head.outbox,
                             [&](const OutboxEntry& entry) { return needs_sweep(turn, entry); });
}

void sweep(Turn& turn) {
  for (std::uint32_t lane = 0; lane < turn.head.lanes.size(); ++lane) {
    if (bucket_needs_sweep(turn.head, lane)) return sweep_bucket(turn, lane);
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    if (needs_sweep(turn, entry)) return sweep_email(turn, entry);
  }
}

void forget_settled_alerts(Head& head) {
  for (std::uint32_t slot = 0; slot < head.slot_count(); ++slot) {
    AlertStates& states = head.destination(slot).alert_states;
    if (states.latest.empty() && states.outdated.empty()) continue;
    std::vector<KeyRange> pending;
    for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane) {
      if (head.lanes[lane].slot == slot) pending.push_back(head.open_events(lane).keys());
    }
    for (const OutboxEntry& entry : head.outbox) {
      if (entry.events.slot == slot) pending.push_back(entry.events.keys());
    }
    states.keep_only([&](Key event) {
      return std::ranges::any_of(pending,
                                 [&](const KeyRange& rows) { return rows.contains(event); });
    });
  }
}

}  // namespace sumbucket
