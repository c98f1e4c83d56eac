#include "actors/account/memory/looking.h"

#include <algorithm>
#include <deque>

#include "actors/account/memory/memories.h"

namespace sumbucket {
namespace {

// The events of one look, with their words copied out of their JSON.
struct Unread {
  std::vector<Observation> events;
  std::vector<std::uint64_t> numbers;
  std::deque<std::string> words;

  void add(std::uint64_t number, Millis at_ms, const LoggedEvent& event) {
    if (event.is_cancelled()) return;
    const Gist gist(event);
    // A rule raises only on a change.
    const bool may_wait = !event.role && !event.fact_key && gist.text("rule").empty();
    Observation& seen = events.emplace_back(Observation{.at_ms = at_ms,
                                                        .titled = gist.titled(),
                                                        .level = gist.level(),
                                                        .url = gist.text("url"),
                                                        .readers = event.readers(),
                                                        .may_wait = may_wait});
    Titled& titled = seen.titled;
    for (std::string_view* text :
         {&titled.title, &titled.actor, &titled.group, &titled.body, &seen.url}) {
      if (!text->empty()) *text = words.emplace_back(*text);
    }
    numbers.push_back(number);
  }
};

bool is_read_by(const Lane& lane, const Remembered& remembered) {
  return memory_name_of(lane) == remembered.stream;
}

void tell_bucket(Turn& turn, Lane& lane, const Unread& unread, std::span<const Judgement> all) {
  const Policy policy = turn.policy_of(lane);
  Finding finding;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Observation& event = unread.events[index];
    if (unread.numbers[index] >= lane.first_open_event && has_reader(event.readers, lane.slot)) {
      Judgement judgement = all[index];
      judgement.is_new_type = judgement.is_new_type && lane.storm.is_on();
      if (judgement.is_new_type && lane.storm.new_type.empty())
        lane.storm.new_type = event.titled.type;
      finding = finding | judgement.finding(lane.slot, policy);
    }
    if (index + 1 == all.size() || unread.events[index + 1].at_ms != event.at_ms)
      heed(lane.stream, std::exchange(finding, {}), event.at_ms, turn.now_ms, policy);
  }
}

// Unless `is_of_recap`, the events are urgent, and are only remembered.
void show(Turn& turn, Remembered& remembered, Memory memory, const Unread& unread,
          bool is_of_recap) {
  OpenBuckets buckets{.storm_ms = remembered.lookout.storm_ms,
                      .new_types_ms = remembered.lookout.new_types_ms};
  for (const Lane& lane : turn.head.lanes) {
    if (is_of_recap && is_read_by(lane, remembered)) buckets.add(lane.slot, lane.stream);
  }
  const std::vector<Judgement> judgements = memory.look(unread.events, buckets, turn.now_ms);
  for (Lane& lane : turn.head.lanes) {
    if (is_of_recap && is_read_by(lane, remembered) && !lane.is_digest())
      tell_bucket(turn, lane, unread, judgements);
  }
  write_memory(turn, remembered, memory);
}

// Returns where to go on. Rows may be gone, as they were dropped, cancelled or past retention.
std::uint64_t read_page(Store& store, const EventRange& range, Unread& unread) {
  std::uint64_t next = range.first;
  const auto take = [&](Key key, const LogRow& row) {
    next = number_of(key) + 1;
    std::uint64_t number = next - row.events.size();
    for (const LoggedEvent& event : row.events) unread.add(number++, row.at_ms, event);
    return unread.events.size() < Memory::kEventsPerLook;
  };
  const bool more = store.scan_page<LogRow>(range.keys(), Memory::kEventsPerLook, take);
  return more || unread.events.size() >= Memory::kEventsPerLook ? next : range.end;
}

// Returns how many events it read.
std::size_t look_at(Turn& turn, Remembered& remembered) {
  Lookout& lookout = remembered.lookout;
  const std::vector<Lane>& lanes = turn.head.lanes;
  const auto lane =
      std::ranges::find_if(lanes, [&](const Lane& each) { return is_read_by(each, remembered); });
  if (lane == lanes.end() || lookout.first_unread.value_or(UINT64_MAX) >= lane->next_event) {
    lookout.note_look(turn.now_ms);
    return 0;
  }
  EventRange range = turn.head.open_events(static_cast<std::uint32_t>(lane - lanes.begin()));
  range.first = *lookout.first_unread;
  Memory memory = read_memory(turn, remembered);
  Unread unread;
  const std::uint64_t next = read_page(turn.store, range, unread);
  if (!turn.store.needs().empty()) return 0;
  // Damage must not delay mail. What cannot be read is not remembered.
  const bool is_damaged = turn.note_damage();
  show(turn, remembered, std::move(memory), unread, true);
  lookout.first_unread = next;
  lookout.look_ms = turn.now_ms;
  if (is_damaged || next >= range.end) lookout.note_look(turn.now_ms);
  return unread.events.size();
}

Millis look_ms_of(const Turn& turn, const Remembered& remembered) {
  const Lookout& lookout = remembered.lookout;
  if (!lookout.first_unread || lookout.look_ms == kNever) return kNever;
  // If the clock has stepped back.
  return lookout.look_ms > turn.now_ms + Lookout::kPeriodMs ? turn.now_ms : lookout.look_ms;
}

}  // namespace

void fetch_memories(Turn& turn, std::span<const Event> events) {
  constexpr int kStreamsPerTurn = 16;
  // Asks for a record, and reads none of its fields.
  struct Unparsed {
    void fields(StoredFields<Reader>& /*field*/) {}
  };
  int streams = 0;
  for (Remembered& each : turn.head.memories) {
    const auto may_open = [&](const Lane& lane) {
      return is_read_by(lane, each) &&
             (lane.stream.bucket.count == 0 || is_due(lane.stream, turn.now_ms));
    };
    const bool is_ready =
        each.lookout.is_ready(turn.now_ms, std::ranges::any_of(turn.head.lanes, may_open));
    const auto needs_it = [&](const Event& event) {
      return (is_ready || event.urgent) &&
             (event.stream.empty() ? kDefaultStream : event.stream) == each.stream;
    };
    if (!each.is_stored() || turn.store.fault() || !std::ranges::any_of(events, needs_it) ||
        ++streams > kStreamsPerTurn)
      continue;
    turn.store.get<Unparsed>(each.key());
    turn.store.take_fault();  // `read_memory` will meet it again.
    each.is_fetched = true;
  }
}

void look_on_arrival(Turn& turn, std::uint32_t index, std::span<const LoggedEvent> events,
                     bool opens) {
  const Lane& lane = turn.head.lanes[index];
  const bool is_of_recap = !memory_name_of(lane).empty();
  if (!is_of_recap && lane.purpose != Lane::Purpose::kUrgent) return;
  Remembered& remembered = remembered_for(turn, is_of_recap ? memory_name_of(lane) : lane.name);
  Lookout& lookout = remembered.lookout;
  // Nothing hurries a digest, so it is read as it goes.
  if (lane.is_digest()) {
    if (!lookout.first_unread) lookout.first_unread = lane.next_event;
    return;
  }
  const auto is_pressing = [&](const Lane& each) {
    return each.name == lane.name && each.purpose == lane.purpose &&
           Lookout::is_pressing(events.size(), each.stream, turn.now_ms);
  };
  if ((remembered.is_fetched || !remembered.is_stored()) &&
      (!is_of_recap || lookout.is_ready(turn.now_ms, opens)) &&
      std::ranges::any_of(turn.head.lanes, is_pressing)) {
    Unread unread;
    std::uint64_t number = lane.next_event;
    for (const LoggedEvent& event : events) unread.add(number++, turn.now_ms, event);
    show(turn, remembered, read_memory(turn, remembered), unread, is_of_recap);
    remembered.is_fetched = true;
    if (is_of_recap) lookout.note_look(turn.now_ms);
    return;
  }
  for (const Lane& each : turn.head.lanes) {
    if (!is_of_recap || !is_read_by(each, remembered)) continue;
    const Policy policy = each.stream.bucket.is_backing_off() ? turn.policy_of(each) : Policy{};
    lookout.put_off(lane.next_event, turn.now_ms, each.stream, policy);
  }
}

bool look_before_sending(Turn& turn, const Lane& lane, std::uint64_t end) {
  // A turn runs again once it has its rendering, so a long look gets a turn of its own.
  constexpr std::size_t kFewEvents = 500;
  Remembered* remembered = find_remembered(turn.head, memory_name_of(lane));
  const auto has_unread = [&] {
    return remembered != nullptr && remembered->lookout.first_unread.value_or(UINT64_MAX) < end;
  };
  if (!has_unread()) return true;
  return look_at(turn, *remembered) <= kFewEvents && turn.store.ok() && !has_unread();
}

Millis next_look_ms(Turn& turn) {
  Millis next_ms = kNever;
  for (const Remembered& each : turn.head.memories)
    next_ms = std::min(next_ms, look_ms_of(turn, each));
  return next_ms;
}

void look_for_news(Turn& turn) {
  const auto look_ms = [&](const Remembered& each) { return look_ms_of(turn, each); };
  const auto first = std::ranges::min_element(turn.head.memories, {}, look_ms);
  if (first != turn.head.memories.end()) look_at(turn, *first);
}

}  // namespace sumbucket
