#include "actors/account/log/lanes.h"

#include <algorithm>
#include <utility>

#include "actors/account/choice/modes.h"
#include "actors/account/destination/alerts.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/log/log.h"
#include "actors/account/memory/looking.h"
#include "actors/account/memory/memories.h"
#include "actors/account/send/transactional.h"
#include "actors/account/wait/waiting.h"
#include "base/hash.h"

namespace sumbucket {
namespace {

// Many short storms must not become a storm of heads-ups.
constexpr std::int64_t kHeadsUpsPerHour = 6;
// Nor must a storm of what goes at once. The rest of it is batched.
constexpr std::int64_t kNowPerHour = 30;
constexpr std::int64_t kUnlimited = Budget::kLargest + 1;
// Four purposes have a log for each stream, and three have one for all.
constexpr std::size_t kMaxLogs = (4 * kMaxStreams) + 3;

// The lanes that one event is logged for.
struct LaneList {
  std::array<std::uint32_t, kSlots> lanes{};
  std::size_t size = 0;

  void add(std::uint32_t lane) { lanes[size++] = lane; }
  std::span<const std::uint32_t> all() const { return {lanes.data(), size}; }
};

Reason reason_to_pass(Lane::Purpose purpose) {
  if (purpose == Lane::Purpose::kUrgent) return Reason::kUrgent;
  if (purpose == Lane::Purpose::kHeadsUp) return Reason::kStormStart;
  return purpose == Lane::Purpose::kNow ? Reason::kNow : Reason::kDigest;
}

}  // namespace

std::optional<std::uint32_t> find_or_open_lane(Head& head, std::string_view stream,
                                               Lane::Purpose purpose, std::uint32_t slot) {
  if (purpose >= Lane::Purpose::kDaily) stream = kDefaultStream;
  std::vector<Lane>& lanes = head.lanes;
  std::optional<std::uint32_t> sibling;
  std::array<bool, kMaxLogs> is_log_taken{};
  std::size_t of_purpose = 0;
  for (std::uint32_t index = 0; index < lanes.size(); ++index) {
    if (lanes[index].name.empty()) continue;
    const bool is_counted =
        std::exchange(is_log_taken[head.log_of_lane(index) % is_log_taken.size()], true);
    if (lanes[index].purpose != purpose) continue;
    of_purpose += is_counted ? 0 : 1;
    if (lanes[index].name != stream) continue;
    if (lanes[index].slot == slot) return index;
    sibling = index;
  }
  if (!sibling && of_purpose >= kMaxStreams) return std::nullopt;
  auto lane = std::ranges::find(lanes, std::string_view(), &Lane::name);
  if (lane == lanes.end()) lane = lanes.emplace(lane);
  const auto index = static_cast<std::uint32_t>(lane - lanes.begin());
  *lane = {.name = std::string(stream), .purpose = purpose, .slot = slot};
  lane->first_open_event = lane->next_event = head.first_free_event.value_or(0);
  if (sibling) {
    share_log(head, *sibling, index);
  } else if (index >= is_log_taken.size() || is_log_taken[index]) {
    lane->other_log = std::ranges::find(is_log_taken, false) - is_log_taken.begin();
  }
  return index;
}

void append_to_log(Turn& turn, std::uint32_t log, Millis at_ms, std::span<const LoggedEvent> events,
                   RecallNote& note) {
  Head& head = turn.head;
  std::uint64_t number = 0;
  for (std::uint32_t index = 0; index < head.lanes.size(); ++index) {
    if (!head.reads(index, log)) continue;
    Lane& lane = head.lanes[index];
    number = std::exchange(lane.next_event, lane.next_event + events.size());
    if (lane.stream.bucket.count == 0) lane.first_open_event = lane.next_event;
  }
  LogRow row{.at_ms = at_ms};
  std::size_t row_bytes = 0;
  for (const LoggedEvent& event : events) {
    row.events.push_back(event);
    row_bytes += event.stored_bytes();
    if (row_bytes >= kRowFullBytes || &event == &events.back()) {
      row.note = std::exchange(note, {});
      put_row(head.recall, turn.store, key_of(log_space(log), number), row);
      row.events.clear();
      row_bytes = 0;
    }
    ++number;
  }
}

LaneSorter::LaneSorter(Turn& turn) : turn_(turn), filters_(filters_for_arrivals(turn)) {
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot)
    takers_ |= turn.head.takes_events(slot) ? reader_bit(slot) : 0;
}

Sifted LaneSorter::sift(const Event& event) {
  if (turn_.categories().is_transactional(event.type)) return sift_transactional(turn_.head);
  const std::string_view stream = route_of(event).stream;
  Sifted sifted{takers_, takers_};
  if (!filters_.empty()) {
    // It comes after a stored filter, even one of this very millisecond.
    sifted = sumbucket::sift(filters_, takers_,
                             {turn_.now_ms + 1, stream, event.type, event.json, event.urgent,
                              turn_.hash(event.id), turn_.hash(event.group), 0, 0,
                              awaiting_end(turn_, event), category_name(turn_, event.type)});
  }
  if (sifted.counters != 0) return sifted;
  // No destination has chosen it, but it must count somewhere.
  sifted = {reader_bit(turn_.head.main_slot())};
  sifted.fates.fill(Fate::kMuted);
  return sifted;
}

bool LaneSorter::add(const Event& event, Readers readers) {
  Route& route = route_of(event);
  Readers left = event.urgent ? add_passing(event, route.stream, readers, Lane::Purpose::kUrgent,
                                            route.handling.urgent_per_hour)
                              : readers;
  left = add_by_mode(event, route.stream, left);
  if (left == 0 || add_to_recap(event, route, left)) return true;
  // Once it is logged for some, it can no longer be refused.
  if (left != readers) add_anywhere(event, left);
  return left != readers;
}

void LaneSorter::add_anywhere(const Event& event, Readers readers) {
  if (add(event, readers)) return;
  const auto first = std::ranges::find_if(turn_.head.lanes, [](const Lane& lane) {
    return !lane.name.empty() && lane.purpose == Lane::Purpose::kRecap;
  });
  const std::string stream = first->name;
  Route route{stream, route_of(event).handling};
  add_to_recap(event, route, readers);
}

void LaneSorter::write(RecallNote note) {
  std::vector<Lane>& lanes = turn_.head.lanes;
  for (auto& [index, share] : shares_) {
    Stream& stream = lanes[index].stream;
    share.opens = stream.bucket.count == 0;
    arrive(stream, {turn_.now_ms, share.arrival.count, share.arrival.type_hash}, share.policy);
    if (share.reason && share.opens) {
      stream.bucket.reason = *share.reason;
      stream.bucket.promised = true;
    }
    if (share.reason)
      stream.bucket.due_ms =
          std::min(share.opens ? kNever : stream.bucket.due_ms, share.passing_due_ms);
    if (share.arrival.count > share.logged)
      withdraw(stream, share.arrival.count - share.logged, turn_.now_ms);
  }
  for (const auto& [log, events] : logs_) {
    look(log, events);
    append_to_log(turn_, log, turn_.now_ms, events, note);
  }
  put_note(turn_.head.recall, turn_.store, turn_.now_ms, std::move(note));
}

LaneSorter::Route& LaneSorter::route_of(const Event& event) {
  const std::string_view stream = event.stream.empty() ? kDefaultStream : event.stream;
  const auto [entry, is_new] = routes_.try_emplace(stream);
  Route& route = entry->second;
  if (!is_new) return route;
  route = {stream, turn_.settings(stream).handling};
  if (route.handling.muted != 0) {
    const auto after_choices = std::ranges::find_if(
        filters_, [](const Filter& filter) { return filter.fate.has_value(); });
    filters_.insert(after_choices,
                    {.match = {.streams = {std::string(stream)}}, .fate = Fate::kMuted});
  }
  return route;
}

bool LaneSorter::add_to_recap(const Event& event, Route& route, Readers readers) {
  // The limit is on streams, so it is met by the first reader or by none.
  bool has_lanes = true;
  for_each_reader(readers, [&](std::uint32_t slot) {
    std::optional<std::uint32_t>& lane = route.recap_lanes[slot];
    if (lane) return;
    lane = find_or_open_lane(turn_.head, route.stream, Lane::Purpose::kRecap, slot);
    if (lane) shares_[*lane].policy = turn_.policy_for(slot, route.stream);
    has_lanes = has_lanes && lane;
  });
  if (!has_lanes) return false;
  demoted_ += event.urgent ? 1 : 0;

  const std::uint32_t type_hash = type_hash_of(event.type);
  Readers starting = 0;
  for_each_reader(readers, [&](std::uint32_t slot) {
    Share& share = shares_[*route.recap_lanes[slot]];
    join(share.arrival, type_hash);
    // Seeing a feed item must cover the same log as the email has.
    if (route.handling.heads_up == 0 || turn_.head.destinations[slot].channel().is_feed) return;
    Lane& lane = turn_.head.lanes[*route.recap_lanes[slot]];
    const bool after_quiet = is_quiet(lane.stream, turn_.now_ms);
    if (after_quiet && share.arrival.count == 1) lane.storm = {};
    remembered_for(turn_, route.stream)
        .lookout.watch_type(type_hash, turn_.now_ms, after_quiet, lane.storm.is_on());
    // Repeats that wait are no storm.
    if ((after_quiet && share.policy.min_wait_ms == 0) || lane.stream.bucket.is_backing_off())
      return;
    if (lane.storm.count_event() && !is_resting(turn_, slot)) starting |= reader_bit(slot);
  });
  if (starting != 0)
    readers = (readers ^ starting) |
              add_passing(event, route.stream, starting, Lane::Purpose::kHeadsUp, kHeadsUpsPerHour);

  LaneList lanes;
  for_each_reader(readers, [&](std::uint32_t slot) { lanes.add(*route.recap_lanes[slot]); });
  log(lanes.all(), event);
  return true;
}

Readers LaneSorter::add_by_mode(const Event& event, std::string_view stream, Readers readers) {
  const Category* category = turn_.categories().of_type(event.type);
  if (category == nullptr && !turn_.head.preferences.digest) return readers;
  const auto take = [&](Mode mode, std::int64_t per_hour, const auto& fits) {
    Readers chosen = 0;
    for_each_reader(readers,
                    [&](std::uint32_t slot) { chosen |= fits(slot) ? reader_bit(slot) : 0; });
    if (chosen != 0)
      readers = (readers ^ chosen) | add_passing(event, stream, chosen, purpose_of(mode), per_hour);
  };
  const Readers given = readers;
  take(Mode::kNow, kNowPerHour,
       [&](std::uint32_t slot) { return mode_of(turn_, category, slot) == Mode::kNow; });
  for (const Mode digest : {Mode::kDaily, Mode::kWeekly}) {
    take(digest, kUnlimited, [&](std::uint32_t slot) {
      // What is left of `now` goes as an event in no category does.
      const Mode mode = mode_of(turn_, category, slot);
      return (mode == Mode::kNow ? mode_of(turn_, nullptr, slot) : mode) == digest;
    });
  }
  demoted_ += event.urgent && given != 0 && readers == 0 ? 1 : 0;
  return readers;
}

void LaneSorter::link_to_feed(const Event& event, Key key, Readers readers) {
  for_each_reader(readers, [&](std::uint32_t slot) {
    if (turn_.channel(slot).is_feed) in_feed_ = {event.json.data(), key};
  });
  if (in_feed_.first != event.json.data()) return;
  for (auto& [log, events] : logs_) {
    if (events.back().json.data() == event.json.data() && log != log_of(in_feed_.second))
      events.back().feed_key = in_feed_.second;
  }
}

Readers LaneSorter::add_passing(const Event& event, std::string_view stream, Readers readers,
                                Lane::Purpose purpose, std::int64_t per_hour) {
  if (per_hour == 0) return readers;
  const Policy at_once{.max_wait_ms = 0, .emails_per_hour = per_hour};
  LaneList lanes;
  for_each_reader(readers, [&](std::uint32_t slot) {
    const std::optional<std::uint32_t> lane = find_or_open_lane(turn_.head, stream, purpose, slot);
    if (!lane) return;
    const Stream& passing = turn_.head.lanes[*lane].stream;
    const bool is_spent = passing.budget.spent_until(at_once) > turn_.now_ms;
    Millis due_ms = is_spent ? kNever : turn_.now_ms;
    if (purpose == Lane::Purpose::kUrgent && !event.alert.empty())
      due_ms = urgent_alert_due_ms(passing.budget, is_spent, turn_.now_ms);
    // Joining an email that is already due costs nothing more.
    if (passing.bucket.count == 0 && due_ms == kNever) return;
    Share& share = shares_[*lane];
    share.passing_due_ms = std::min(share.passing_due_ms, due_ms);
    share.policy = at_once;
    share.reason = reason_to_pass(purpose);
    join(share.arrival, 0);
    lanes.add(*lane);
    readers ^= reader_bit(slot);
  });
  log(lanes.all(), event);
  return readers;
}

void LaneSorter::log(std::span<const std::uint32_t> lanes, const Event& event) {
  using Role = LoggedEvent::Role;
  if (lanes.empty()) return;
  Head& head = turn_.head;
  const std::uint32_t log = head.log_of_lane(lanes.front());
  std::vector<LoggedEvent>& events = logs_[log];
  const Key key = key_of(log_space(log), head.lanes[lanes.front()].next_event + events.size());
  LoggedEvent& logged = events.emplace_back(LoggedEvent{.id = turn_.hash(event.id),
                                                        .group = turn_.hash(event.group),
                                                        .fact_key = turn_.hash(event.fact_key),
                                                        .type = event.type,
                                                        .actor = event.actor,
                                                        .brief = event.brief,
                                                        .json = event.json});
  const std::optional<Hash64> alert = turn_.hash(event.alert);
  if (alert) {
    logged.role = event.urgent ? Role::kUrgentAlert : Role::kAlert;
  } else if (event.urgent && !head.lanes[lanes.front()].is_urgent()) {
    logged.role = Role::kUrgent;
  }
  Readers readers = 0;
  for (const std::uint32_t index : lanes) {
    Lane& lane = head.lanes[index];
    readers |= reader_bit(lane.slot);
    lane.open_bytes += logged.stored_bytes();
    ++shares_[index].logged;
    if (alert) turn_.alerts(lane.slot).note(*alert, key);
  }
  logged.set_readers(readers);
  if (head.lanes[lanes.front()].is_digest()) logged.stream = event.stream;
  link_to_feed(event, key, readers);
}

void LaneSorter::look(std::uint32_t log, std::span<const LoggedEvent> events) {
  std::optional<std::uint32_t> reader;
  bool opens = false;
  for (const auto& [index, share] : shares_) {
    if (!turn_.head.reads(index, log)) continue;
    reader = index;
    opens = opens || share.opens;
  }
  if (reader) look_on_arrival(turn_, *reader, events, opens);
}

}  // namespace sumbucket
