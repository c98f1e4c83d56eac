#include <algorithm>
#include <bit>
#include <utility>

#include "actors/account/choice/modes.h"
#include "actors/account/choice/resorting.h"
#include "actors/account/destination/alerts.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/log/log.h"
#include "actors/account/send/send.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kRowsStruckPerTurn = 10'000;

struct Struck {
  Detail all;
  std::vector<Detail> by_range;
  std::uint64_t seen = 0;
  std::vector<Key> muted;   // In order.
  std::optional<Key> next;  // Where to go on, if the rows did not fit one page.
};

// Takes the events that `filters` fit, in one page of a log's rows, out of `pending`. One that is
// left with no reader is emptied, and its fate remembered. That changes the cached Recall, so make
// every other read first.
Struck strike(Turn& turn, KeyRange rows, std::span<const EventRange> pending,
              const Filters& filters, std::uint32_t max_rows = kRowsStruckPerTurn) {
  Struck struck{.by_range = std::vector<Detail>(pending.size())};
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
      const Sifted sifted =
          sift(filters, waiting,
               {row.at_ms, event.stream.empty() ? stream : event.stream, event.type, event.json,
                false, event.id, event.group, key, event.readers(), 0,
                category_name(turn, event.type), event.feed_key});
      const Readers taken = waiting ^ sifted.readers;
      if (taken == 0) continue;
      const Fate fate = sifted.first_fate(taken);
      if (event.id && taken == event.readers()) ids.push_back(with_fate(*event.id, fate));
      if (fate == Fate::kSeen) ++struck.seen;
      if (fate == Fate::kMuted) struck.muted.push_back(key);
      struck.all.add(event.stored_bytes());
      for (std::size_t index = 0; index < pending.size(); ++index) {
        const std::uint32_t slot = pending[index].slot;
        if (!has_reader(taken, slot) || !pending[index].keys().contains(key)) continue;
        struck.by_range[index].add(event.stored_bytes());
        ++turn.head.destinations[slot].counters.of(sifted.fates[slot]);
      }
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
  return head.lanes[lane].unswept || head.lanes[lane].unsorted ||
         has_outdated(head, head.open_events(lane));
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
  std::vector<std::string> muted_types = turn.head.preferences.muted_types;
  for (const TypeTotal& total : dropped.totals.ranked()) {
    if (mode_of(turn, turn.categories().of_type(total.type), events.slot) == Mode::kOff)
      muted_types.push_back(total.type);
  }
  for (const std::string& type : muted_types) {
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
  if (lane.unsorted && !lane.unswept) {
    resort(turn, index);
    return review_alerts(turn.head);
  }
  const EventRange open = turn.head.open_events(index);
  const std::optional<Struck> struck = lane.unswept
                                           ? strike_unwanted(turn, open, lane.dropped, lane.unswept)
                                           : strike_outdated(turn, open);
  if (!struck) return;
  lane.open_bytes -= struck->all.bytes;
  withdraw_from_lane(turn, index, struck->all.count);
}

// It is rendered again, or settled as `if_empty` when it has no event left.
void withdraw_from_email(Turn& turn, OutboxEntry& entry, Email email, Detail withdrawn,
                         Email::State if_empty) {
  if (withdrawn.count == 0) return;
  entry.event_count = email.count -= withdrawn.count;
  entry.detail_count = email.count - email.dropped.count;
  entry.detail_bytes = email.detail_bytes -= withdrawn.bytes;
  email.frozen.clear();
  if (std::exchange(email.has_kinds, false)) turn.store.erase(key_of(kKindTableSpace, entry.email));
  if (std::exchange(entry.has_digest, false)) turn.store.erase(key_of(kDigestSpace, entry.email));
  if (email.count > 0) {
    turn.store.put(email_key(entry.email), email);
  } else {
    finish_email(turn, entry.email, std::move(email), if_empty, turn.now_ms);
  }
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
  const bool is_for_filters = entry.unswept.has_value();
  const std::optional<Struck> struck =
      is_for_filters ? strike_unwanted(turn, email->events, email->dropped, entry.unswept)
                     : strike_outdated(turn, entry.events);
  if (!struck) return;
  const Email::State unwanted = struck->seen > 0 ? Email::State::kSeen : Email::State::kMuted;
  withdraw_from_email(turn, entry, std::move(*email), struck->all,
                      is_for_filters ? unwanted : Email::State::kCancelled);
}

// The events that no attempt has begun for, in one log.
struct Untried {
  KeyRange rows;                      // Of the range that starts first.
  std::vector<EventRange> ranges;     // Those of `emails`, and then the buckets.
  std::vector<std::uint64_t> emails;  // Closed early, as their destination is not paced.
};

// In the first log that has any from `from` on.
std::optional<Untried> next_untried(const Head& head, Key from) {
  std::vector<std::pair<EventRange, std::uint64_t>> all;
  for (const OutboxEntry& entry : head.outbox) {
    if (entry.attempts == 0) all.emplace_back(entry.events, entry.email);
  }
  for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane)
    all.emplace_back(head.open_events(lane), 0);
  std::erase_if(all, [&](const auto& each) {
    return each.first.size() == 0 || each.first.keys().to <= from;
  });
  if (all.empty()) return std::nullopt;
  const auto start_of = [](const auto& each) { return each.first.keys().from; };
  Untried untried{std::ranges::min(all, {}, start_of).first.keys()};
  untried.rows.from = std::max(untried.rows.from, from);
  for (const auto& [range, email] : all) {
    if (log_of(range.keys().from) != log_of(untried.rows.from)) continue;
    untried.ranges.push_back(range);
    if (email != 0) untried.emails.push_back(email);
  }
  return untried;
}

}  // namespace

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

void start_sweep(Turn& turn, Readers destinations) {
  for (OutboxEntry& entry : turn.head.outbox) {
    const Lane& lane = turn.head.lanes[entry.lane];
    if (has_reader(destinations, lane.slot) && !lane.is_transactional()) entry.unswept = 0;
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
  const std::optional<Untried> untried =
      turn.require_existing() ? next_untried(turn.head, from) : std::nullopt;
  if (!untried) return {};
  std::vector<std::optional<Email>> emails;
  for (const std::uint64_t number : untried->emails)
    emails.push_back(turn.store.expect<Email>(email_key(number)));
  for (const EventRange& range : untried->ranges) turn.alerts(range.slot);
  if (!turn.store.ok()) return {};

  Filters filters;
  for (const Match& match :
       {Match{.ids = turn.hashes(selection.ids)}, Match{.groups = turn.hashes(selection.groups)}}) {
    if (match.size() > 0) filters.push_back({.match = match, .fate = Fate::kCancelled});
  }
  const Struck struck = strike(turn, untried->rows, untried->ranges, filters);
  if (!turn.store.ok()) return {};
  for (std::size_t index = 0; index < untried->ranges.size(); ++index) {
    const Detail withdrawn = struck.by_range[index];
    if (index < emails.size()) {
      withdraw_from_email(turn, *find_entry(turn.head.outbox, untried->emails[index]),
                          std::move(*emails[index]), withdrawn, Email::State::kCancelled);
    } else if (withdrawn.count > 0) {
      const std::uint32_t lane = untried->ranges[index].lane;
      turn.head.lanes[lane].open_bytes -= withdrawn.bytes;
      withdraw_from_lane(turn, lane, withdrawn.count);
    }
  }

  const Key next = struck.next.value_or(untried->rows.to);
  return {struck.all.count, next_untried(turn.head, next) ? std::optional(next) : std::nullopt};
}

}  // namespace sumbucket
