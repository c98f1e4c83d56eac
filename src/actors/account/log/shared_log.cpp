#include <algorithm>

#include "actors/account/destination/growing.h"
#include "actors/account/log/log.h"

namespace sumbucket {
namespace {

constexpr std::uint64_t kMaxFrontErasedPerTurn = 20'000;

bool erase_rows(Turn& turn, KeyRange rows) {
  if (has_unsealed_notes(turn.head.recall, rows)) {
    Recall* recall = turn.recall();
    if (recall == nullptr) return false;
    seal(turn.head.recall, turn.store, turn.now_ms, *recall);
  }
  stop_growing_over(turn.head, rows);
  turn.store.erase(rows);
  return true;
}

std::uint64_t first_needed(const Head& head, std::uint32_t log) {
  std::uint64_t first = UINT64_MAX;
  for (std::uint32_t index = 0; index < head.lanes.size(); ++index) {
    const Lane& lane = head.lanes[index];
    if (head.reads(index, log))
      first = std::min(first, lane.stored_emails > 0 ? lane.first_kept : lane.first_open_event);
  }
  return first;
}

}  // namespace

bool release_events(Turn& turn, const EventRange& events) {
  const Head& head = turn.head;
  std::vector<KeyRange> needed;
  for (std::uint32_t index = 0; index < head.lanes.size(); ++index) {
    const Lane& lane = head.lanes[index];
    if (index == events.lane || !head.reads(index, events.log())) continue;
    needed.push_back(head.open_events(index).keys());
    if (lane.stored_emails > 0)
      needed.push_back(events.part(lane.first_kept, lane.kept_end).keys());
  }
  for (KeyRange rest = events.keys(); rest.from < rest.to;) {
    KeyRange unneeded = rest;
    for (const KeyRange& rows : needed) {
      if (rows.contains(unneeded.from)) rest.from = std::max(rest.from, rows.to);
      if (rows.from > unneeded.from) unneeded.to = std::min(unneeded.to, rows.from);
    }
    if (rest.from > unneeded.from) continue;
    if (!erase_rows(turn, unneeded)) return false;
    rest.from = unneeded.to;
  }
  return true;
}

void share_log(Head& head, std::uint32_t owner, std::uint32_t newcomer) {
  Lane& old = head.lanes[owner];
  Lane& lane = head.lanes[newcomer];
  lane.other_log = head.log_of_lane(owner);
  lane.first_open_event = lane.next_event = old.next_event;
  // Format 1 did not note this.
  if (old.kept_end == 0) old.kept_end = old.first_open_event;
  if (!old.first_stored) old.first_stored = first_needed(head, *lane.other_log);
  lane.first_stored = old.first_stored;
}

bool has_unread_front(const Head& head, std::uint32_t lane) {
  const std::optional<std::uint64_t>& first_stored = head.lanes[lane].first_stored;
  return first_stored && *first_stored < first_needed(head, head.log_of_lane(lane));
}

void erase_unread_front(Turn& turn) {
  Head& head = turn.head;
  std::uint32_t lane = 0;
  while (lane < head.lanes.size() && !has_unread_front(head, lane)) ++lane;
  if (lane == head.lanes.size()) return;
  const std::uint32_t log = head.log_of_lane(lane);
  const std::uint64_t first = *head.lanes[lane].first_stored;
  const std::uint64_t end = std::min(first_needed(head, log), first + kMaxFrontErasedPerTurn);
  if (!erase_rows(turn, head.open_events(lane).part(first, end).keys())) return;
  for (std::uint32_t index = 0; index < head.lanes.size(); ++index) {
    if (head.reads(index, log)) head.lanes[index].first_stored = end;
  }
}

}  // namespace sumbucket
