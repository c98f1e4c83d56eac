#include "actors/topic/backlog.h"

#include <string>

namespace sumbucket {
namespace {

constexpr std::uint32_t kRowsPerRead = 1000;
constexpr std::size_t kSliceFullBytes = 500'000;

// Keyed by the position of its last event.
struct BacklogRow {
  std::string_view lines;
  bool ends_batch = false;

  void fields(auto& field) {
    field(1, lines);
    field(2, ends_batch);
  }
};

Key backlog_key(std::uint64_t position) { return key_of(kBacklogSpace, position); }

void append(TopicTurn& turn, const std::vector<const Event*>& events) {
  TopicHead& head = turn.head;
  std::string lines;
  for (const Event* event : events) {
    // A published line starts with an empty field, for its position.
    lines.append(std::to_string(head.next_position + head.position_offset))
        .append(event->line)
        .push_back('\n');
    if (lines.size() >= kRowFullBytes || event == events.back()) {
      BacklogRow row{lines, event == events.back()};
      turn.store.put(backlog_key(head.next_position), row);
      head.backlog_bytes += lines.size();
      lines.clear();
    }
    ++head.next_position;
  }
}

// A subscriber forgets a fact `retention` after it last heard of it, and its rules then go blind.
// So a repeat is passed on each time that this number grows, and counts there as unchanged.
Millis renewals_of_fact(TopicTurn& turn, const Event& event) {
  constexpr Millis kRenewalsPerRetention = 4;
  const Fact* fact = event.fact_key.empty() ? nullptr : turn.recall()->facts.find(event.fact_key);
  if (fact == nullptr) return 0;
  return (fact->reported_ms - fact->changed_ms) * kRenewalsPerRetention / turn.retention_ms;
}

}  // namespace

IntakeResult publish(TopicTurn& turn, std::span<const Event> events) {
  TopicHead& head = turn.head;
  Screen screen(turn, events, Screen::Ids::kCheck);
  if (!turn.store.ok()) return {};

  IntakeResult result;
  std::vector<const Event*> fresh;
  const bool is_full = head.next_position - head.first_position >= kMaxBacklogEvents ||
                       head.backlog_bytes >= kMaxBacklogBytes;
  for (std::uint32_t index = 0; index < events.size(); ++index) {
    const Event& event = events[index];
    if (event.firing == Event::Firing::kRepeats) {
      // Only a subscriber knows whether it has missed the alert.
      ++result.duplicates;
      if (!is_full) fresh.push_back(&event);
      continue;
    }
    const Event screened = event.send_ms > turn.now_ms ? id_only(event) : event;
    const Millis renewals = renewals_of_fact(turn, screened);
    if (screen.absorb(screened, result)) {
      if (!is_full && renewals_of_fact(turn, screened) > renewals) fresh.push_back(&event);
      continue;
    }
    if (is_full) {
      result.refuse(index, kMaxBacklogEvents, "events, or 2 GB, that a subscriber has yet to take");
    } else if (!screen.has_room(screened)) {
      result.refuse(index, kMaxFacts, "facts, or 4 MB of them");
    } else {
      screen.admit(screened, result);
      fresh.push_back(&event);
    }
  }
  head.counters.accepted += result.accepted;
  head.counters.duplicates += result.duplicates;
  head.counters.unchanged += result.unchanged;
  put_note(head.recall, turn.store, turn.now_ms, screen.finish());
  if (!head.rosters.empty()) append(turn, fresh);
  return result;
}

void skip_positions(TopicTurn& turn) {
  constexpr std::uint64_t kMoreThanAnExportSees = std::uint64_t{1} << 40;
  turn.head.position_offset += kMoreThanAnExportSees;
}

BacklogSlice read_backlog(TopicTurn& turn, std::uint64_t position) {
  BacklogSlice slice{.end = position};
  bool ended_batch = false;
  const KeyRange keys{backlog_key(position), backlog_key(turn.head.next_position)};
  std::uint32_t rows = 0;
  const bool scanned =
      turn.store.scan<BacklogRow>(keys, kRowsPerRead, [&](Key key, const BacklogRow& row) {
        const std::vector<Event> events = parse_event_lines(row.lines);
        ended_batch = false;
        if (number_of(key) + 1 != slice.end + events.size()) return false;
        slice.events.insert(slice.events.end(), events.begin(), events.end());
        slice.end += events.size();
        slice.bytes += row.lines.size();
        ended_batch = row.ends_batch;
        return !ended_batch || (slice.bytes < kSliceFullBytes && ++rows < kRowsPerRead);
      });
  if (scanned && !ended_batch) turn.store.fail(damaged(backlog_key(slice.end), "is missing"));
  return slice;
}

void trim_backlog(TopicTurn& turn) {
  TopicHead& head = turn.head;
  KeyRange spent{backlog_key(head.first_position), backlog_key(first_needed_position(head))};
  if (spent.from >= spent.to) return;
  if (number_of(spent.to) == head.next_position &&
      spent.to - spent.from <= 20 * std::uint64_t{kRowsPerRead}) {
    head.backlog_bytes = 0;  // All of it goes, so its size need not be read.
  } else {
    Key last = 0;
    const bool more =
        turn.store.scan_page<BacklogRow>(spent, kRowsPerRead, [&](Key key, const BacklogRow& row) {
          head.backlog_bytes -= row.lines.size();
          last = key;
          return true;
        });
    if (more) spent.to = last + 1;
  }
  turn.store.erase(spent);
  head.first_position = number_of(spent.to);
}

}  // namespace sumbucket
