#include "actors/account/timer/scheduled.h"

#include <algorithm>
#include <utility>

#include "actors/account/log/ingest.h"
#include "actors/account/send/transactional.h"

namespace sumbucket {
namespace {

constexpr std::uint64_t kMaxScheduled = 1'000'000;
constexpr std::uint64_t kMaxScheduledBytes = std::uint64_t{256} << 20;
// A row may end in an event of 64 KB, so these are at most a page.
constexpr std::size_t kRowsReleasedPerTurn = 56;
// So few rows are read one by one. More are found in pages.
constexpr std::ptrdiff_t kFewRows = 64;
constexpr std::uint32_t kRowsSearchedPerTurn = 1000;

template <class Condition>
std::vector<ScheduledEvent> take_out(TimetableRow& row, Condition is_taken) {
  std::vector<ScheduledEvent> taken;
  std::erase_if(row.events, [&](const ScheduledEvent& event) {
    if (!is_taken(event)) return false;
    taken.push_back(event);
    return true;
  });
  return taken;
}

bool has(const std::vector<Hash64>& sorted, std::optional<Hash64> hash) {
  return hash && std::ranges::binary_search(sorted, *hash);
}

}  // namespace

Scheduler::Scheduler(Turn& turn, std::span<const Event> events) : turn_(turn), timetable_(turn) {
  std::vector<ScheduledEvent> later;
  for (const Event& event : events) {
    if (const std::optional<Millis> at_ms = time_of(event))
      later.push_back(scheduled(event, *at_ms));
  }
  timetable_.prepare(later);
}

std::optional<Millis> Scheduler::time_of(const Event& event) const {
  if (event.send_ms > turn_.now_ms) return event.send_ms;
  // The states of facts and alerts must keep their order.
  if (turn_.tenant().is_unread && !event.type.empty() && event.fact_key.empty() &&
      event.alert.empty())
    return turn_.now_ms + kPutOffMs;
  return std::nullopt;
}

bool Scheduler::is_full() const {
  const std::optional<TimetableSize>& size = turn_.head.timetable;
  return size && (size->count >= max_count() || size->bytes >= kMaxScheduledBytes);
}

bool Scheduler::is_new(const Event& event, Screen& screen, IntakeResult& result) {
  if (screen.absorb(id_only(event), result)) return false;
  // It may wait for longer than ids are remembered.
  const bool is_waiting = timetable_.has_id_of(event);
  result.duplicates += is_waiting ? 1 : 0;
  return !is_waiting;
}

void Scheduler::refuse(std::uint32_t index, IntakeResult& result) const {
  result.refuse(index, max_count(), "scheduled events, or 256 MB of them");
}

void Scheduler::put_off(const Event& event) {
  // Those that the next hour will have no room for either need not be woken for it.
  const std::int64_t per_hour =
      std::max<std::int64_t>(turn_.settings().handling.transactional_per_hour, 1);
  add(event, transactional_room_ms(turn_) + (put_off_++ / per_hour * kHourMs));
}

ScheduledEvent Scheduler::scheduled(const Event& event, Millis at_ms) const {
  return {0, at_ms, event.line,
          turn_.tenant().is_unread || turn_.categories().is_transactional(event.type)};
}

std::uint64_t Scheduler::max_count() const {
  return std::min<std::uint64_t>(kMaxScheduled, turn_.settings().handling.max_pending);
}

void release_scheduled(Turn& turn, Context& context, std::span<const Timer> timers) {
  Timetable timetable(turn);
  std::string lines;
  std::size_t rows = 0;
  for (const Timer& timer : timers) {
    if (timer.what != Job::kRelease) continue;
    if (++rows > kRowsReleasedPerTurn) {
      turn.head.timers.add(turn.store, timer);
      continue;
    }
    const Key key = key_of(kTimetableSpace, timer.subject);
    std::optional<TimetableRow> row = timetable.read(key);
    if (!row) continue;
    const std::vector<ScheduledEvent> due =
        take_out(*row, [&](const ScheduledEvent& event) { return event.at_ms <= turn.now_ms; });
    for (const ScheduledEvent& event : due) lines.append(event.line).push_back('\n');
    timetable.rewrite(key, *row, due, true);
  }
  timetable.write();
  if (lines.empty() || !turn.store.ok()) return;
  // What the address last said may be a year old, so no event is thrown away for it.
  if (std::exchange(turn.head.email().standing, Standing::kSubscribed) != Standing::kSubscribed)
    context.start(
        {.onward = message_of("askAddress", Nothing{}), .failure_event = "address-not-asked"});
  const std::string_view request = lines;
  ingest(turn, {&request, 1}, {.was_scheduled = true});
}

CancelResult cancel_scheduled(Turn& turn, const Selection& selection, Key from) {
  KeyRange keys = whole_space(kTimetableSpace);
  CancelResult result{.next = keys.to};
  const std::vector<Hash64> ids = turn.hashes(selection.ids);
  const std::vector<Hash64> groups = turn.hashes(selection.groups);
  Timetable timetable(turn);
  keys.from = std::max(keys.from, from);
  std::uint32_t max_rows = kRowsSearchedPerTurn;
  if (const std::optional<std::vector<Key>> rows = timetable.rows_with(ids, groups)) {
    const auto first = std::ranges::lower_bound(*rows, keys.from);
    if (first == rows->end()) return result;
    keys = {*first, rows->back() + 1};
    if (rows->end() - first <= kFewRows) max_rows = 1;
  }

  std::vector<Hash64> fates;
  Key last = 0;
  const auto is_selected = [&](const ScheduledEvent& scheduled) {
    const Event event = scheduled.event();
    const std::optional<Hash64> id = turn.hash(event.id);
    if (!has(ids, id) && !has(groups, turn.hash(event.group))) return false;
    if (id) fates.push_back(with_fate(*id, Fate::kCancelled));
    return true;
  };
  const bool more =
      turn.store.scan_page<TimetableRow>(keys, max_rows, [&](Key key, TimetableRow& row) {
        const std::vector<ScheduledEvent> taken = take_out(row, is_selected);
        if (!taken.empty()) timetable.rewrite(key, row, taken, false);
        result.cancelled += taken.size();
        last = key;
        return true;
      });
  timetable.write();
  remember_fates(turn, fates);
  Counters& counters = turn.head.destinations[turn.head.main_slot()].counters;
  turn.head.accepted += result.cancelled;
  counters.accepted += result.cancelled;
  counters.cancelled += result.cancelled;
  if (more) result.next = last + 1;
  return result;
}

}  // namespace sumbucket
