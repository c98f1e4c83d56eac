#include <algorithm>
#include <utility>

#include "actors/account/destination/alerts.h"
#include "actors/account/log/log.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kMaxRowsPerTurn = 256;

// Removes events from the front of the bucket's rows for as long as `take(row, event)` says so.
template <class Take>
void trim_front(Turn& turn, std::uint32_t lane_index, std::uint32_t max_rows, Take take) {
  Lane& lane = turn.head.lanes[lane_index];
  const EventRange open = turn.head.open_events(lane_index);
  EventRange rest = open;
  std::optional<LogRow> cut_row;
  Key cut_key = 0;
  take_events(turn.store, rest, max_rows, [&](const LogRow& row, const LoggedEvent& event) {
    if (take(row, event)) {
      lane.open_bytes -= event.stored_bytes();
      return true;
    }
    const auto kept = row.events.begin() + (&event - row.events.data());
    if (kept == row.events.begin()) return false;
    cut_row = {row.at_ms, {kept, row.events.end()}, row.note};
    cut_key = rest.keys().from + cut_row->events.size() - 1;
    return false;
  });
  if (!turn.store.ok()) return;
  // Rows are keyed by their last event, so the one that was cut keeps its key, outside this range.
  if (rest.first > open.first && !release_events(turn, open.part(open.first, rest.first))) return;
  if (cut_row && !lane.first_stored) turn.store.put(cut_key, *cut_row);
  lane.first_open_event = rest.first;
}

bool exceeds(const Detail& detail, const Handling& handling) {
  return detail.count > static_cast<std::uint64_t>(handling.max_pending) ||
         detail.bytes > kMaxPendingBytes;
}

std::optional<std::uint32_t> slot_over_bound(const Turn& turn) {
  const Handling handling = turn.settings().handling;
  if (handling.drop_oldest == 0) return std::nullopt;
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) {
    if (exceeds(bounded_detail(turn.head, slot, false), handling)) return slot;
  }
  return std::nullopt;
}

}  // namespace

Detail bounded_detail(const Head& head, std::uint32_t slot, bool counts_closed) {
  Detail detail;
  for (const Lane& lane : head.lanes) {
    if (lane.slot != slot) continue;
    detail.count += lane.open_details();
    detail.bytes += lane.open_bytes;
  }
  for (const OutboxEntry& entry : head.outbox) {
    if (!counts_closed || head.slot_of(entry) != slot) continue;
    detail.count += entry.detail_count;
    detail.bytes += entry.detail_bytes;
  }
  return detail;
}

bool is_over_bound(const Turn& turn) { return slot_over_bound(turn).has_value(); }

void drop_oldest(Turn& turn) {
  const std::optional<std::uint32_t> slot = slot_over_bound(turn);
  if (!slot) return;
  Head& head = turn.head;
  const Handling handling = turn.settings().handling;
  Detail detail = bounded_detail(head, *slot, false);
  const auto fullest =
      std::ranges::max_element(head.lanes, {}, [&](const Lane& lane) -> std::uint64_t {
        if (lane.slot != *slot) return 0;
        return detail.bytes > kMaxPendingBytes ? lane.open_bytes : lane.open_details();
      });
  const std::uint64_t surplus =
      detail.count - std::min<std::uint64_t>(detail.count, handling.max_pending);
  const auto max_rows =
      static_cast<std::uint32_t>(std::clamp<std::uint64_t>(surplus, 2, kMaxRowsPerTurn));
  const auto lane_index = static_cast<std::uint32_t>(fullest - head.lanes.begin());
  trim_front(turn, lane_index, max_rows, [&](const LogRow&, const LoggedEvent& event) {
    if (!exceeds(detail, handling)) return false;
    detail = {detail.count - 1, detail.bytes - event.stored_bytes()};
    ++fullest->dropped.count;
    // The head has room for the dropped totals of only one destination.
    fullest->dropped.totals.add(*slot == head.main_slot() ? event.type : "");
    ++head.destinations[*slot].counters.dropped;
    return true;
  });
}

void expire_unaddressed_events(Turn& turn, std::uint32_t lane_index) {
  Lane& lane = turn.head.lanes[lane_index];
  const Lane before = lane;
  std::uint64_t expired = std::exchange(lane.dropped, {}).count;
  trim_front(turn, lane_index, kMaxRowsPerTurn, [&](const LogRow& row, const LoggedEvent&) {
    lane.stream.bucket.opened_ms = row.at_ms;
    const bool has_expired = row.at_ms + turn.retention_ms <= turn.now_ms;
    expired += has_expired ? 1 : 0;
    return has_expired;
  });
  if (!turn.store.ok()) {
    lane = before;  // Tidying commits even when it meets damage.
    return;
  }
  turn.head.destinations[lane.slot].counters.expired += expired;
  note_withdrawn(
      turn, turn.head.open_events(lane_index).part(before.first_open_event, lane.first_open_event));
  withdraw_from_lane(turn, lane_index, expired);
}

void withdraw_from_lane(Turn& turn, std::uint32_t lane_index, std::uint64_t count) {
  Lane& lane = turn.head.lanes[lane_index];
  turn.alerts(lane.slot);  // For `review_alerts`.
  withdraw(lane.stream, static_cast<std::uint32_t>(count), turn.now_ms);
  if (lane.stream.bucket.count > 0 || !release_events(turn, turn.head.open_events(lane_index)))
    return;
  lane.first_open_event = lane.next_event;
  lane.storm = {};
}

}  // namespace sumbucket
