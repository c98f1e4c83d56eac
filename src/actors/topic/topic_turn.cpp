#include "actors/topic/topic_turn.h"

#include <algorithm>

#include "delivery/retry.h"

namespace sumbucket {

TopicTurn::TopicTurn(const TurnInput& input, RecallCache& cache)
    : ActorTurn(input, cache, "topic") {
  // The clock may have been set back.
  if (load(input, head)) head.wave_until_ms = std::min(head.wave_until_ms, now_ms + lease_ms);
  head.tell_again_ms = std::min(head.tell_again_ms, now_ms + kLongestBackOffMs);
  if (head.rosters.empty()) head.has_told_members = true;
}

std::uint64_t subscriber_count(const TopicHead& head) {
  std::uint64_t count = 0;
  for (const RosterEntry& roster : head.rosters) count += roster.size;
  return count;
}

std::uint64_t failing_count(const TopicHead& head) {
  std::uint64_t count = 0;
  for (const RosterEntry& roster : head.rosters) count += roster.failing;
  return count;
}

std::uint64_t first_needed_position(const TopicHead& head) {
  std::uint64_t position = head.next_position;
  for (const RosterEntry& roster : head.rosters) position = std::min(position, roster.least_cursor);
  return position;
}

Millis roster_due_ms(const TopicTurn& turn, const RosterEntry& roster) {
  if (roster.least_free_cursor < turn.head.next_position) return turn.now_ms;
  const bool clock_went_back =
      roster.busy_until_ms != kNever && roster.busy_until_ms > turn.now_ms + kLongestBackOffMs;
  return clock_went_back ? turn.now_ms : roster.busy_until_ms;
}

Commit commit(TopicTurn& turn) {
  const TopicHead& head = turn.head;
  Millis wake_ms = recall_expiry_ms(head.recall, turn.retention_ms);
  const bool has_backlog = head.first_position < head.next_position;
  if (head.rosters.empty() && !has_backlog && wake_ms == kNever) return {};

  if (head.first_position < first_needed_position(head)) wake_ms = turn.now_ms;
  if (!head.has_told_members) wake_ms = std::min(wake_ms, head.tell_again_ms);
  for (const RosterEntry& roster : head.rosters) {
    wake_ms = std::min(wake_ms, std::max(roster_due_ms(turn, roster), head.wave_until_ms));
  }
  return {.head = encode(kHeadKey, turn.head),
          .writes = std::move(turn.store.writes()),
          // Its events may be urgent, so it does not queue behind mail.
          .wake_ms = wake_ms <= turn.now_ms ? std::min(kUrgentWakeMs, turn.now_ms) : wake_ms};
}

}  // namespace sumbucket
