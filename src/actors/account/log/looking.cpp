#include "actors/account/log/looking.h"

#include <algorithm>
#include <deque>

#include "actors/account/wait/waiting.h"
#include "recap/gist.h"

namespace sumbucket {
namespace {

constexpr std::size_t kMaxNewsPerRecap = 16;

// The events of one look, with their words copied out of their JSON.
struct Seen {
  struct Place {
    std::uint64_t number;
    Millis at_ms;
  };

  std::vector<Titled> events;
  std::vector<Place> places;
  std::deque<std::string> words;

  void add(Place place, const LoggedEvent& event) {
    const Gist gist(event);
    Titled& titled = events.emplace_back(gist.titled());
    titled.body = {};
    for (std::string_view* text : {&titled.title, &titled.actor, &titled.group}) {
      if (!text->empty()) *text = words.emplace_back(*text);
    }
    places.push_back(place);
  }
};

// Returns where to go on. Rows may be gone, as they were dropped, cancelled or past retention.
std::uint64_t read_page(Store& store, const EventRange& unread, Seen& seen) {
  std::uint64_t next = unread.first;
  const bool more = store.scan_page<LogRow>(unread.keys(), Lookout::kEventsPerPage,
                                            [&](Key key, const LogRow& row) {
                                              next = number_of(key) + 1;
                                              std::uint64_t number = next - row.events.size();
                                              for (const LoggedEvent& event : row.events) {
                                                if (event.is_for(unread.slot))
                                                  seen.add({number, row.at_ms}, event);
                                                ++number;
                                              }
                                              return seen.events.size() < Lookout::kEventsPerPage;
                                            });
  return more || seen.events.size() >= Lookout::kEventsPerPage ? next : unread.end;
}

Millis look_ms_of(const Lane& lane) {
  const Bucket& bucket = lane.stream.bucket;
  return bucket.count > 0 && bucket.due_ms > lane.lookout.look_ms ? lane.lookout.look_ms : kNever;
}

void announce(Turn& turn, Lane& lane, const Seen& seen, std::span<const News> all_news) {
  const StreamSettings settings = turn.settings(lane.name);
  for (const News& news : all_news) {
    const auto [number, at_ms] = seen.places[news.index];
    const bool is_heads_up = news.is_new_type && settings.handling.heads_up != 0;
    if (number < lane.first_open_event || (!is_heads_up && seen.events[news.index].title.empty()))
      continue;
    if (lane.news.size() < kMaxNewsPerRecap) lane.news.push_back(number);
    hurry(lane.stream, at_ms, turn.now_ms, is_heads_up ? Reason::kNewType : Reason::kNewKind,
          turn.policy_of(lane));
  }
}

void look_at(Turn& turn, std::uint32_t index) {
  Lane& lane = turn.head.lanes[index];
  Lookout& lookout = lane.lookout;
  const Key key = key_of(kKindMemorySpace, index);
  std::optional<KindMemory> memory;
  if (lookout.first_unread > lookout.first_event) memory = turn.store.get<KindMemory>(key);
  const bool is_recent = lookout.first_unread >= lookout.first_recent;
  const std::uint64_t end =
      std::min(is_recent ? lane.next_event : lookout.first_recent, lane.next_event);
  Seen seen;
  const std::uint64_t next =
      read_page(turn.store,
                turn.head.open_events(index).part(std::min(lookout.first_unread, end), end), seen);
  if (!turn.store.needs().empty()) return;
  // Damage must not delay mail. The storm is learnt afresh.
  if (turn.note_damage()) {
    lookout = {};
    return;
  }
  if (!memory) memory.emplace();
  const std::vector<News> news = memory->take(seen.events);
  if (is_recent) announce(turn, lane, seen, news);
  turn.store.put(key, *memory);
  lane.has_kind_memory = true;
  lookout.first_unread = next;
  if (next == lane.next_event) lookout.look_ms = kNever;
}

}  // namespace

void plan_look(const Turn& turn, Lane& lane, const Policy& policy, bool has_new_type) {
  const Pace& pace = lane.stream.pace;
  Lookout& lookout = lane.lookout;
  // A look that found no bucket open did not take place.
  if (lookout.look_ms <= turn.now_ms && lane.stream.bucket.count == 0) lookout.look_ms = kNever;
  lookout.see(turn.now_ms, pace.seen ? turn.now_ms - pace.last_arrival_ms : kNever,
              lane.next_event);
  if (has_new_type) lookout.look_now(turn.now_ms, lane.next_event);
  if (lookout.look_ms != kNever && (policy.new_kinds_per_hour == 0 || is_resting(turn, lane.slot)))
    lookout.look_ms = kNever;
}

Millis next_look_ms(Turn& turn) {
  Millis next_ms = kNever;
  for (const Lane& lane : turn.head.lanes) next_ms = std::min(next_ms, look_ms_of(lane));
  return next_ms;
}

void look_for_news(Turn& turn) {
  for (std::uint32_t lane = 0; lane < turn.head.lanes.size(); ++lane) {
    if (look_ms_of(turn.head.lanes[lane]) <= turn.now_ms) return look_at(turn, lane);
  }
}

}  // namespace sumbucket
