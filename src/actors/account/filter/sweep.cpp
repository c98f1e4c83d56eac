#include <algorithm>
#include <bit>
#include <utility>

#include "actors/account/destination/alerts.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/log/log.h"
#include "actors/account/send/send.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kRowsStruckPerTurn = 10'000;

struct Struck {
  Detail all;
  std::array<Detail, kSlots> by_slot{};
  std::uint64_t seen = 0;
  std::vector<Key> muted;   // In order.
  std::optional<Key> next;  // Where to go on, if the rows did not fit one page.
};

void remember_fates(Turn& turn, const std::vector<Hash64>& ids) {
  Recall* recall = ids.empty() || !turn.store.ok() ? nullptr : turn.recall();
  if (recall == nullptr) return;
  RecallNote note;
  for (const Hash64 id : ids) {
    // One that is no longer remembered must not push out one that is.
    if (recall->ids.find(id, turn.now_ms) != nullptr)
      recall->ids.remember({note.ids.emplace_back(id), turn.now_ms});
  }
  RecallLedger& ledger = turn.head.recall;
  put_note(ledger, turn.store, turn.now_ms,
           record_note(ledger, turn.store, turn.now_ms, *recall, std::move(note)));
}

// Takes the events that `filters` fit, in one page of a log's rows, out of `pending`. One that is
// left with no reader is emptied, and its fate remembered. That changes the cached Recall, so make
// every other read first.
Struck strike(Turn& turn, KeyRange rows, std::span<const EventRange> pending,
              const Filters& filters, std::uint32_t max_rows = kRowsStruckPerTurn) {
  Struck struck;
  std::vector<Hash64> ids;
  const std::string_view stream = turn.head.lanes[pending.front().lane].name;
  Key last = 0;
  const bool more = turn.store.scan_page<LogRow>(rows, max_rows, [&](Key row_key, LogRow& row) {
    const std::uint64_t before = struck.all.count;
    Key key = row_key - row.events.size();
    for (LoggedEvent& event : row.events) {
      ++key;
      Readers waiting = 0;
      for (const EventRange& range : pending)
        waiting |= range.keys().contains(key) ? reader_bit(range.slot) & event.readers() : 0;
      const Sifted sifted = sift(filters, waiting,
                                 {row.at_ms, stream, event.type, event.json, false, event.id,
                                  event.group, key, event.readers()});
      const Readers taken = waiting ^ sifted.readers;
      if (taken == 0) continue;
      const Fate fate = sifted.fates[std::countr_zero(taken)];
      if (event.id && taken == event.readers()) ids.push_back(with_fate(*event.id, fate));
      if (fate == Fate::kSeen) ++struck.seen;
      if (fate == Fate::kMuted) struck.muted.push_back(key);
      struck.all.add(event.stored_bytes());
      for_each_reader(taken, [&](std::uint32_t slot) {
        struck.by_slot[slot].add(event.stored_bytes());
        ++turn.head.destinations[slot].counters.of(sifted.fates[slot]);
      });
      event.set_readers(event.readers() ^ taken);
    }
    if (struck.all.count > before) turn.store.put(row_key, row);
    last = row_key;
    return true;
  });
  if (more) struck.next = last + 1;
  remember_fates(turn, ids);
  return struck;
}

bool has_outdated(const Head& head, const EventRange& events) {
  return std::ranges::any_of(head.destinations[events.slot].last_outdated,
                             [&](Key event) { return events.keys().contains(event); });
}

bool needs_sweep(const Head& head, std::uint32_t lane) {
  return head.lanes[lane].unswept || has_outdated(head, head.open_events(lane));
}

bool needs_sweep(const Turn& turn, const OutboxEntry& entry) {
  return entry.is_at_rest(turn.now_ms) && (entry.unswept || has_outdated(turn.head, entry.events));
}

// False if the store needs more. A damaged row ends this sweep, so that it delays nothing else.
bool was_read(Turn& turn) {
  if (!turn.store.needs().empty()) return false;
  turn.note_damage();
  return true;
}

std::optional<Struck> strike_unwanted(Turn& turn, const EventRange& events, Dropped& dropped,
                                      std::optional<Key>& unswept) {
  const Filters filters = filters_for_pending(turn);
  turn.alerts(events.slot);
  if (!turn.store.ok()) return std::nullopt;
  KeyRange rows = events.keys();
  rows.from = std::clamp(*unswept, rows.from, rows.to);
  Struck struck = strike(turn, rows, {&events, 1}, filters);
  if (!was_read(turn)) return std::nullopt;
  unswept = struck.next;
  note_withdrawn(turn, events.slot,
                 [&](Key key) { return std::ranges::binary_search(struck.muted, key); });
  for (const std::string& type : turn.head.preferences.muted_types) {
    const std::uint64_t count = dropped.totals.remove(type);
    dropped.count -= count;
    struck.all.count += count;
    turn.head.destinations[events.slot].counters.muted += count;
  }
  return struck;
}

std::optional<Struck> strike_outdated(Turn& turn, const EventRange& events) {
  KeyRange rows = events.keys();
  std::vector<Key>& outdated = turn.alerts(events.slot).outdated;
  std::ranges::sort(outdated);
  const auto first = std::ranges::lower_bound(outdated, rows.from);
  const auto end = std::ranges::lower_bound(outdated, rows.to);
  if (first == end) return Struck{};
  rows.from = *first;
  const auto max_rows =
      static_cast<std::uint32_t>(std::min<Key>(*(end - 1) - *first + 1, kRowsStruckPerTurn));
  const Filters filters{{.match = {.keys = {first, end}}, .fate = Fate::kCancelled}};
  Struck struck = strike(turn, rows, {&events, 1}, filters, max_rows);
  if (!was_read(turn)) return std::nullopt;
  outdated.erase(first, std::lower_bound(first, end, struck.next.value_or(rows.to)));
  review_alerts(turn.head);
  return struck;
}

void sweep_bucket(Turn& turn, std::uint32_t index) {
  Lane& lane = turn.head.lanes[index];
  const EventRange open = turn.head.open_events(index);
  const std::optional<Struck> struck = lane.unswept
                                           ? strike_unwanted(turn, open, lane.dropped, lane.unswept)
                                           : strike_outdated(turn, open);
  if (!struck) return;
  lane.open_bytes -= struck->all.bytes;
  withdraw_from_lane(turn, index, struck->all.count);
}

void sweep_email(Turn& turn, OutboxEntry& entry) {
  std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email));
  if (turn.store.take_fault()) {
    // Freezing it reports the damage.
    entry.unswept.reset();
    entry.events = {};
  }
  if (!email) return;
  email->events.lane = entry.lane;  // The head's have been checked.
  email->events.slot = turn.head.slot_of(entry);
  const bool is_for_muting = entry.unswept.has_value();
  const std::optional<Struck> struck =
      is_for_muting ? strike_unwanted(turn, email->events, email->dropped, entry.unswept)
                    : strike_outdated(turn, entry.events);
  if (!struck || struck->all.count == 0) return;
  entry.event_count = email->count -= struck->all.count;
  entry.detail_count = email->count - email->dropped.count;
  entry.detail_bytes = email->detail_bytes -= struck->all.bytes;
  email->frozen.clear();
  if (std::exchange(email->has_kinds, false))
    turn.store.erase(key_of(kKindTableSpace, entry.email));
  if (std::exchange(entry.has_digest, false)) turn.store.erase(key_of(kDigestSpace, entry.email));
  if (email->count > 0) {
    turn.store.put(email_key(entry.email), *email);
  } else {
    const Email::State unwanted = struck->seen > 0 ? Email::State::kSeen : Email::State::kMuted;
    finish_email(turn, entry.email, std::move(*email),
                 is_for_muting ? unwanted : Email::State::kCancelled, turn.now_ms);
  }
}

// The rows, from `from` on, of the first log in which a bucket is open.
std::optional<KeyRange> next_open_rows(const Head& head, Key from) {
  std::optional<KeyRange> first;
  for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane) {
    KeyRange rows = head.open_events(lane).keys();
    rows.from = std::max(rows.from, from);
    if (rows.from < rows.to && (!first || rows.from < first->from)) first = rows;
  }
  return first;
}

}  // namespace

void start_sweep(Turn& turn, Readers destinations) {
  for (OutboxEntry& entry : turn.head.outbox) {
    if (has_reader(destinations, turn.head.slot_of(entry))) entry.unswept = 0;
  }
  for (Lane& lane : turn.head.lanes) {
    if (lane.stream.bucket.count > 0 && has_reader(destinations, lane.slot)) lane.unswept = 0;
  }
}

bool has_sweeping_to_do(const Turn& turn) {
  for (std::uint32_t lane = 0; lane < turn.head.lanes.size(); ++lane) {
    if (needs_sweep(turn.head, lane)) return true;
  }
  return std::ranges::any_of(turn.head.outbox,
                             [&](const OutboxEntry& entry) { return needs_sweep(turn, entry); });
}

void sweep(Turn& turn) {
  for (std::uint32_t lane = 0; lane < turn.head.lanes.size(); ++lane) {
    if (needs_sweep(turn.head, lane)) return sweep_bucket(turn, lane);
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    if (needs_sweep(turn, entry)) return sweep_email(turn, entry);
  }
}

CancelResult cancel(Turn& turn, const Selection& selection, Key from) {
  CancelResult result;
  const std::optional<KeyRange> rows =
      turn.require_existing() ? next_open_rows(turn.head, from) : std::nullopt;
  if (!rows) return result;

  std::vector<EventRange> buckets;
  for (std::uint32_t lane = 0; lane < turn.head.lanes.size(); ++lane) {
    if (turn.head.reads(lane, log_of(rows->from))) buckets.push_back(turn.head.open_events(lane));
  }
  Filters filters;
  for (const Match& match :
       {Match{.ids = turn.hashes(selection.ids)}, Match{.groups = turn.hashes(selection.groups)}}) {
    if (match.size() > 0) filters.push_back({.match = match, .fate = Fate::kCancelled});
  }
  const Struck struck = strike(turn, *rows, buckets, filters);
  if (!turn.store.ok()) return result;
  result.cancelled = struck.all.count;
  for (const EventRange& bucket : buckets) {
    const auto [count, bytes] = struck.by_slot[bucket.slot];
    if (count == 0) continue;
    turn.head.lanes[bucket.lane].open_bytes -= bytes;
    withdraw_from_lane(turn, bucket.lane, count);
  }

  const Key next = struck.next.value_or(rows->to);
  if (next_open_rows(turn.head, next)) result.next = next;
  return result;
}

}  // namespace sumbucket
