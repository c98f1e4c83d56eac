#include "actors/account/memory/kinds.h"

#include "actors/account/memory/memories.h"

namespace sumbucket {

KindPage on_kinds(Turn& turn, Context& /*context*/, KindQuery& query) {
  constexpr int kStreamsPerPage = 4;
  KindPage page;
  if (!turn.require_existing()) return page;
  int streams = 0;
  for (std::uint32_t number = query.from; number < kMaxStreams && !page.next; ++number) {
    const auto each = std::ranges::find(turn.head.memories, number, &Remembered::number);
    if (each == turn.head.memories.end() || query.stream.value_or(each->stream) != each->stream)
      continue;
    if (++streams > kStreamsPerPage) {
      page.next = number;
      continue;
    }
    Memory memory = read_memory(turn, *each);
    // Its wake-up may be late.
    if (each->ages.expiry_ms(turn.retention_ms) <= turn.now_ms)
      memory.expire(turn.now_ms, turn.retention_ms);
    append_reports(memory, each->stream, turn.now_ms, page.kinds);
  }
  return page;
}

void on_forget_kind(Turn& turn, Context& /*context*/, KindName& name) {
  if (!turn.require_existing()) return;
  Remembered* remembered = find_remembered(turn.head, name.stream);
  Memory memory = remembered != nullptr ? read_memory(turn, *remembered) : Memory();
  if (!turn.store.ok()) return;
  if (remembered == nullptr || !memory.forget(name.number))
    return turn.store.fail({Fault::Code::kNotFound, "No such kind"});
  write_memory(turn, *remembered, memory);
}

std::uint64_t on_learn(Turn& turn, Context& /*context*/, Lesson& lesson) {
  Remembered& remembered = remembered_for(turn, lesson.stream);
  Memory memory = read_memory(turn, remembered);
  if (!turn.store.ok()) return 0;
  std::vector<Observation> events;
  events.reserve(lesson.events.size());
  for (const OldEvent& event : lesson.events) {
    const std::optional<Level> level = level_named(event.level);
    events.push_back({event.at_ms.value_or(kNever),
                      {event.type, event.title, event.actor, event.group, level >= Level::kError},
                      level});
  }
  memory.learn(events, turn.now_ms);
  write_memory(turn, remembered, memory);
  return memory.kinds().size();
}

}  // namespace sumbucket
