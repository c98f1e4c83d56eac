#include "actors/account/memory/memories.h"

#include <algorithm>

#include "actors/account/timer/retention.h"

namespace sumbucket {

std::string_view memory_name_of(const Lane& lane) {
  constexpr std::string_view kDaily = "daily digest";
  constexpr std::string_view kWeekly = "weekly digest";
  if (lane.is_digest()) return lane.purpose == Lane::Purpose::kDaily ? kDaily : kWeekly;
  const bool is_taken = lane.name == kDaily || lane.name == kWeekly;
  return lane.purpose != Lane::Purpose::kRecap || is_taken ? std::string_view() : lane.name;
}

Remembered* find_remembered(Head& head, std::string_view stream) {
  const auto found = std::ranges::find(head.memories, stream, &Remembered::stream);
  return found == head.memories.end() ? nullptr : &*found;
}

Remembered& remembered_for(Turn& turn, std::string_view stream) {
  if (Remembered* known = find_remembered(turn.head, stream)) return *known;
  std::vector<Remembered>& all = turn.head.memories;
  if (all.size() >= kMaxStreams) {
    Remembered& oldest = *std::ranges::min_element(all, {}, [](const Remembered& each) {
      return each.lookout.first_unread ? kNever : each.ages.newest_ms;
    });
    turn.store.erase(oldest.key());
    return oldest = {std::string(stream), oldest.number};
  }
  std::uint32_t number = 0;
  while (std::ranges::count(all, number, &Remembered::number) > 0) ++number;
  return all.emplace_back(Remembered{std::string(stream), number});
}

Memory read_memory(Turn& turn, Remembered& remembered) {
  if (!remembered.is_stored() || turn.store.fault()) return {};
  std::optional<Memory> memory = turn.store.expect<Memory>(remembered.key());
  if (turn.note_damage()) {
    turn.store.erase(remembered.key());
    remembered.ages = {};
  }
  return std::move(memory).value_or(Memory());
}

void write_memory(Turn& turn, Remembered& remembered, Memory& memory) {
  const bool was_stored = remembered.is_stored();
  remembered.ages = memory.ages();
  if (remembered.is_stored()) {
    turn.store.put(remembered.key(), memory);
  } else if (was_stored) {
    turn.store.erase(remembered.key());
  }
}

Recollection recollect(Turn& turn, const Lane& lane, Millis from_ms, Millis to_ms) {
  Remembered* remembered = find_remembered(turn.head, memory_name_of(lane));
  if (remembered == nullptr) return {};
  return {read_memory(turn, *remembered), from_ms, to_ms};
}

void drop_empty_memories(Head& head) {
  for (Remembered& each : head.memories) {
    // A log that no lane reads has gone, and starts again from 0.
    if (each.lookout.first_unread &&
        std::ranges::count(head.lanes, each.stream, memory_name_of) == 0)
      each.lookout = {};
  }
  std::erase_if(head.memories, [](const Remembered& each) {
    return !each.is_stored() && !each.lookout.first_unread;
  });
}

Millis memory_expiry_ms(Turn& turn) {
  Millis next_ms = kNever;
  for (const Remembered& each : turn.head.memories)
    next_ms = std::min(next_ms, each.ages.expiry_ms(turn.retention_ms));
  if (next_ms == kNever) return kNever;
  // The same words are in an email that goes a moment later, and one wake-up does for both.
  const Millis tidy_ms = next_tidy_ms(turn);
  return tidy_ms > next_ms && tidy_ms - next_ms <= turn.retention_ms / 100 ? tidy_ms : next_ms;
}

void expire_memories(Turn& turn) {
  constexpr int kStreamsPerTurn = 8;
  int streams = 0;
  for (Remembered& each : turn.head.memories) {
    if (each.ages.expiry_ms(turn.retention_ms) > turn.now_ms || ++streams > kStreamsPerTurn)
      continue;
    Memory memory = read_memory(turn, each);
    memory.expire(turn.now_ms, turn.retention_ms);
    if (turn.store.ok()) write_memory(turn, each, memory);
  }
}

}  // namespace sumbucket
