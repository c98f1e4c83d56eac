#include "actors/account/timer/timetable.h"

#include <algorithm>
#include <utility>

namespace sumbucket {
namespace {

// A row is rewritten whenever one of its events comes due, so it is small.
constexpr std::size_t kRowBytes = 4096;
// With 100,000 ids, each record of the index is about as large as a row.
constexpr std::uint64_t kShelves = 512;
// A group that is in more rows than this is searched for.
constexpr std::ptrdiff_t kMaxRowsListed = 256;

Hash64 name_of_group(Hash64 group) { return Hash64{~static_cast<std::uint64_t>(group)}; }

std::vector<TimetableRow> rows_of(std::span<const ScheduledEvent> events) {
  std::multimap<Millis, const ScheduledEvent*> by_time;
  for (const ScheduledEvent& event : events) by_time.emplace(event.at_ms, &event);
  std::vector<TimetableRow> rows;
  std::size_t bytes = kRowBytes;
  for (const auto& [at_ms, event] : by_time) {
    if (bytes >= kRowBytes) {
      rows.emplace_back();
      bytes = 0;
    }
    rows.back().events.push_back(*event);
    bytes += event->line.size();
  }
  return rows;
}

// Damage here must not stop other mail.
template <class Value>
std::optional<Value> read_past_damage(Turn& turn, Key key) {
  if (turn.store.fault()) return std::nullopt;
  std::optional<Value> value = turn.store.get<Value>(key);
  turn.note_damage();
  return value;
}

}  // namespace

void Timetable::prepare(std::span<const ScheduledEvent> events) {
  for (const Entry& entry : entries_of(events, 0)) shelf_of(entry.name);
  Millis last_ms = 0;
  for (const TimetableRow& row : rows_of(events)) {
    if (const Millis at_ms = row.events.front().at_ms; std::exchange(last_ms, at_ms) != at_ms)
      Timers::prepare(turn_.store, at_ms);
  }
}

bool Timetable::has_id_of(const Event& event) {
  const std::optional<Hash64> id = turn_.hash(event.id);
  if (!id || event.is_from_topic()) return false;
  return std::ranges::any_of(shelf_of(*id).entries, [&](const Entry& entry) {
    return entry.name == *id && entry.is_own_id;
  });
}

void Timetable::add(const ScheduledEvent& event) {
  std::optional<TimetableSize>& size = turn_.head.timetable;
  if (!size) size.emplace();
  ++size->count;
  size->bytes += event.line.size();
  added_.push_back(event);
}

std::optional<std::vector<Key>> Timetable::rows_with(std::span<const Hash64> ids,
                                                     std::span<const Hash64> groups) {
  std::vector<Key> rows;
  const auto add_rows = [&](Hash64 name) {
    for (const Entry& entry : shelf_of(name).entries) {
      if (entry.name == name) rows.push_back(key_of(kTimetableSpace, entry.row));
    }
  };
  std::ranges::for_each(ids, add_rows);
  std::ranges::for_each(groups, add_rows, name_of_group);
  std::ranges::sort(rows);
  if (!rows.empty() && number_of(rows.front()) == 0) return std::nullopt;
  return rows;
}

std::optional<TimetableRow> Timetable::read(Key key) {
  return read_past_damage<TimetableRow>(turn_, key);
}

void Timetable::rewrite(Key key, TimetableRow& row, std::span<const ScheduledEvent> taken,
                        bool has_fired) {
  Head& head = turn_.head;
  const std::uint64_t number = number_of(key);
  const std::vector<Entry> kept = entries_of(row.events, number);
  for (const Entry& entry : entries_of(taken, number)) {
    if (std::ranges::count(kept, entry) > 0) continue;
    Shelf& shelf = shelf_of(entry.name);
    shelf.is_changed = std::erase(shelf.entries, entry) > 0 || shelf.is_changed;
  }
  if (!head.timetable) head.timetable.emplace();
  for (const ScheduledEvent& event : taken) {
    head.timetable->count -= std::min<std::uint64_t>(head.timetable->count, 1);
    head.timetable->bytes -= std::min<std::uint64_t>(head.timetable->bytes, event.line.size());
  }
  if (row.events.empty()) {
    if (!has_fired) head.timers.remove(turn_.store, {row.timer_ms, Job::kRelease, number});
    return turn_.store.erase(key);
  }
  if (has_fired)
    row.timer_ms =
        head.timers.add(turn_.store, {row.events.front().at_ms, Job::kRelease, number}).at_ms;
  turn_.store.put(key, row);
}

void Timetable::write() {
  for (TimetableRow& row : rows_of(added_)) put_row(row);
  if (turn_.head.timetable && turn_.head.timetable->count == 0) {
    turn_.head.timetable.reset();
    return turn_.store.erase(whole_space(kTimetableIndexSpace));
  }
  for (auto& [key, shelf] : shelves_) {
    if (shelf.is_changed && shelf.entries.empty()) {
      turn_.store.erase(key);
    } else if (shelf.is_changed) {
      turn_.store.put(key, shelf.entries);
    }
  }
}

Timetable::Shelf& Timetable::shelf_of(Hash64 name) {
  const Key key = key_of(kTimetableIndexSpace, static_cast<std::uint64_t>(name) % kShelves);
  const auto [shelf, is_new] = shelves_.try_emplace(key);
  if (is_new && turn_.head.scheduled_count() > added_.size()) {
    if (auto entries = read_past_damage<std::vector<Entry>>(turn_, key))
      shelf->second.entries = std::move(*entries);
  }
  return shelf->second;
}

std::vector<Timetable::Entry> Timetable::entries_of(std::span<const ScheduledEvent> events,
                                                    std::uint64_t row) const {
  std::vector<Entry> entries;
  for (const ScheduledEvent& scheduled : events) {
    const Event event = scheduled.event();
    if (const std::optional<Hash64> id = turn_.hash(event.id))
      entries.push_back({*id, row, !event.is_from_topic()});
    if (const std::optional<Hash64> group = turn_.hash(event.group))
      entries.push_back({name_of_group(*group), row});
  }
  return entries;
}

void Timetable::put_row(TimetableRow& row) {
  Head& head = turn_.head;
  std::uint64_t& number = head.timetable->last_number;
  for (ScheduledEvent& event : row.events) event.number = ++number;
  row.received_ms = turn_.now_ms;
  row.timer_ms =
      head.timers.add(turn_.store, {row.events.front().at_ms, Job::kRelease, number}).at_ms;
  turn_.store.put(key_of(kTimetableSpace, number), row);
  for (Entry entry : entries_of(row.events, number)) {
    Shelf& shelf = shelf_of(entry.name);
    if (std::ranges::count(shelf.entries, entry.name, &Entry::name) >= kMaxRowsListed)
      entry.row = 0;
    if (std::ranges::count(shelf.entries, entry) > 0) continue;
    shelf.entries.push_back(entry);
    shelf.is_changed = true;
  }
}

}  // namespace sumbucket
