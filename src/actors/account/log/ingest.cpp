#include "actors/account/log/ingest.h"

#include <algorithm>
#include <bit>

#include "actors/account/destination/alerts.h"
#include "actors/account/log/lanes.h"
#include "actors/account/log/log.h"
#include "actors/account/memory/looking.h"
#include "actors/account/send/send.h"
#include "actors/account/send/transactional.h"
#include "actors/account/timer/scheduled.h"
#include "actors/account/timer/watching.h"
#include "base/text.h"

namespace sumbucket {
namespace {

constexpr std::size_t kMaxTopicMarks = 5000;
// A bucket counts in 32 bits, which `drop-oldest` alone could overflow.
constexpr std::uint64_t kMaxCountedEvents = 4'000'000'000;

// How much more detail the account takes before it pushes back. An event is stored for all its
// destinations or for none, so one that is full refuses it.
class Room {
 public:
  explicit Room(const Turn& turn)
      : handling_(turn.settings().handling),
        can_drop_(handling_.drop_oldest != 0 && pending_events(turn.head) < kMaxCountedEvents) {
    for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot)
      details_[slot] = bounded_detail(turn.head, slot, handling_.drop_oldest == 0);
  }

  bool is_full(Readers readers) const { return full_among(readers) != 0; }
  void take(const Event& event, Readers readers) {
    for_each_reader(readers, [&](std::uint32_t slot) { details_[slot].add(event.json.size()); });
  }
  void refuse(std::uint32_t index, Readers readers, IntakeResult& result) const {
    if (details_[std::countr_zero(full_among(readers))].count >= max_count()) {
      result.refuse(index, max_count(), "pending events");
    } else {
      result.refuse(index, kMaxPendingBytes >> 30, "GB of pending events");
    }
  }

 private:
  std::uint64_t max_count() const { return static_cast<std::uint64_t>(handling_.max_pending); }
  Readers full_among(Readers readers) const {
    Readers full = 0;
    for_each_reader(can_drop_ ? Readers{0} : readers, [&](std::uint32_t slot) {
      if (details_[slot].count >= max_count() || details_[slot].bytes >= kMaxPendingBytes)
        full |= reader_bit(slot);
    });
    return full;
  }

  Handling handling_;
  std::array<Detail, kSlots> details_{};
  bool can_drop_;
};

bool is_repeat(const Event& event) { return event.firing == Event::Firing::kRepeats; }

void adopt_address(Head& head, std::span<const Event> events, const Source& source) {
  if (!head.email().address.empty() || head.was_address_removed || source.was_scheduled) return;
  // An alert that goes on firing must not bring back an account that was erased.
  if (!events.empty() && std::ranges::all_of(events, is_repeat)) return;
  // One event of a topic reaches many accounts, so its `email` is nobody's.
  const auto offers = [&](const Event& event) { return !source.topic && !event.email.empty(); };
  if (const auto event = std::ranges::find_if(events, offers); event != events.end()) {
    head.email().address = event->email;
  } else {
    head.email().address =
        source.offered_address.empty() ? source.own_address : source.offered_address;
  }
  head.address_is_own_id = head.email().address == source.own_address;
}

bool names_another_address(const Event& event, const Head& head) {
  return !event.email.empty() && !is_repeat(event) &&
         !std::ranges::equal(event.email, head.email().address, {}, to_lower, to_lower);
}

// Leaves the events of a delivery that the account has not had yet.
void pass_mark(Turn& turn, Hash64 topic, std::vector<Event>& events) {
  std::vector<TopicMark>& marks = turn.topic_marks();
  TopicMark mark{.topic = topic};
  if (const auto known = std::ranges::find(marks, topic, &TopicMark::topic); known != marks.end()) {
    mark = *known;
    marks.erase(known);
  } else if (marks.size() >= kMaxTopicMarks) {
    marks.erase(marks.begin());
  }
  std::erase_if(events, [&](const Event& event) { return event.position < mark.next_position; });
  if (!events.empty()) mark.next_position = events.back().position + 1;
  mark.at_ms = turn.now_ms;
  marks.push_back(mark);
}

// A repeat counts only where it is sent.
Sifted sift_report(Turn& turn, LaneSorter& sorter, const Event& event) {
  const Sifted sifted = sorter.sift(event);
  if (!is_repeat(event)) return sifted;
  const auto untold = static_cast<Readers>(sifted.readers & untold_of(turn, event));
  return {untold, untold};
}

void count_accepted(Head& head, const Sifted& sifted) {
  ++head.accepted;
  for_each_reader(sifted.counters, [&](std::uint32_t slot) {
    Counters& counters = head.destinations[slot].counters;
    ++counters.accepted;
    if (!has_reader(sifted.readers, slot)) ++counters.of(sifted.fates[slot]);
  });
}

bool is_sent_alone(const Turn& turn, const Event& event, const Sifted& sifted) {
  return sifted.readers != 0 && turn.categories().is_transactional(event.type);
}

void add_raised(Turn& turn, LaneSorter& sorter, std::string_view lines) {
  Scheduler scheduler(turn, {});
  for (const Event& event : parse_event_lines(lines)) {
    const Sifted sifted = sorter.sift(event);
    if (!is_sent_alone(turn, event, sifted)) {
      if (sifted.readers != 0) sorter.add_anywhere(event, sifted.readers);
    } else if (transactional_room_ms(turn) <= turn.now_ms) {
      send_alone(turn, event);
    } else {
      scheduler.put_off(event);
      continue;
    }
    count_accepted(turn.head, sifted);
  }
  scheduler.write();
}

Screen::Ids ids_of(const Source& source) {
  if (source.was_scheduled) return Screen::Ids::kRemember;
  return source.topic ? Screen::Ids::kIgnore : Screen::Ids::kCheck;
}

// Counts the event, and returns true, if it says nothing new.
bool absorb(Head& head, Screen& screen, const Event& event, const Sifted& sifted,
            IntakeResult& result) {
  if (is_repeat(event)) {
    result.duplicates += sifted.readers == 0 ? 1 : 0;
    return sifted.readers == 0;
  }
  const auto accepted_before = result.accepted;
  if (!screen.absorb(event, result)) return false;
  if (result.accepted > accepted_before) {
    Sifted unchanged{sifted.counters};
    unchanged.fates.fill(Fate::kUnchanged);
    count_accepted(head, unchanged);
  } else {
    for_each_reader(sifted.counters,
                    [&](std::uint32_t slot) { ++head.destinations[slot].counters.duplicates; });
  }
  return true;
}

}  // namespace

bool brings_transactional(Turn& turn, std::span<const std::string_view> requests,
                          const Source& source) {
  if (source.topic || !turn.categories().has_transactional()) return false;
  std::vector<Event> events;
  for (const std::string_view lines : requests) append_event_lines(lines, events);
  const auto is_transactional = [&](const Event& event) {
    return event.send_ms <= turn.now_ms && turn.categories().is_transactional(event.type);
  };
  if (std::ranges::none_of(events, is_transactional)) return false;
  adopt_address(turn.head, events, source);
  return !turn.head.email().address.empty();
}

std::vector<IntakeResult> ingest(Turn& turn, std::span<const std::string_view> requests,
                                 const Source& source) {
  Counters& counters = turn.head.destinations[turn.head.main_slot()].counters;
  const bool may_refuse = !source.topic && !source.was_scheduled;
  std::vector<Event> events;
  std::vector<std::size_t> ends;
  for (const std::string_view lines : requests) {
    append_event_lines(lines, events);
    if (source.topic) pass_mark(turn, *source.topic, events);
    ends.push_back(events.size());
  }
  const auto has_fact = [](const Event& event) { return !event.fact_key.empty(); };
  const std::vector<Rule> rules =
      std::ranges::any_of(events, has_fact) ? turn.rules() : std::vector<Rule>();
  // Every read comes before the screen's.
  turn.filters();
  turn.watches();
  fetch_memories(turn, events);
  if (std::ranges::any_of(events, [](const Event& event) { return !event.alert.empty(); })) {
    for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) turn.alerts(slot);
  }
  Scheduler scheduler(turn, events);
  if (!turn.store.ok()) return {};
  Screen screen(turn, events, ids_of(source));
  if (!turn.store.ok()) return {};

  // A deadline that has passed fires before these events arrive, however late its wake-up is.
  close_due_buckets(turn);
  adopt_address(turn.head, events, source);
  Room room(turn);
  LaneSorter sorter(turn);
  if (source.topic && !events.empty()) {
    const auto lacks_room = [&](const Event& event) {
      if (scheduler.time_of(event)) return scheduler.is_full();
      const Sifted sifted = sift_report(turn, sorter, event);
      return is_sent_alone(turn, event, sifted) ? scheduler.is_full()
                                                : room.is_full(sifted.readers);
    };
    if (std::ranges::any_of(events, lacks_room)) {
      turn.store.fail({Fault::Code::kOverloaded, "The account is at its limit of pending events"});
      return {};
    }
    ++counters.deliveries;
  }

  const auto schedule = [&](const Event& event, Millis at_ms, std::uint32_t index,
                            IntakeResult& result) {
    if (!scheduler.is_new(event, screen, result)) {
      ++counters.duplicates;
    } else if (may_refuse && scheduler.is_full()) {
      scheduler.refuse(index, result);
    } else {
      screen.admit(id_only(event), result);
      scheduler.add(event, at_ms);
    }
  };
  const auto take = [&](const Event& event, std::uint32_t index, IntakeResult& result) {
    if (const std::optional<Millis> at_ms = scheduler.time_of(event))
      return schedule(event, *at_ms, index, result);
    const Sifted sifted = sift_report(turn, sorter, event);
    if (absorb(turn.head, screen, event, sifted, result)) return;
    if (may_refuse && !screen.has_room(event))
      return result.refuse(index, kMaxFacts, "facts, or 4 MB of them");
    if (turn.categories().is_transactional(event.type)) {
      result.lacks_address = turn.head.email().address.empty();
      result.suppressed += sifted.readers == 0 ? 1 : 0;
    }
    if (is_sent_alone(turn, event, sifted)) {
      if (transactional_room_ms(turn) > turn.now_ms) {
        if (!may_refuse) return scheduler.put_off(event);
        return result.refuse(index, turn.settings().handling.transactional_per_hour,
                             "transactional emails an hour");
      }
      send_alone(turn, event);
    } else if (sifted.readers != 0 && !may_refuse) {
      sorter.add_anywhere(event, sifted.readers);
    } else if (sifted.readers != 0) {
      if (room.is_full(sifted.readers)) return room.refuse(index, sifted.readers, result);
      if (!sorter.add(event, sifted.readers)) return result.refuse(index, kMaxStreams, "streams");
      room.take(event, sifted.readers);
    }
    screen.admit(event, result, sifted.readers == 0 ? sifted.first_fate() : Fate::kLogged);
    count_accepted(turn.head, sifted);
    note_alert(turn, event, sifted);
  };
  std::vector<IntakeResult> results;
  std::size_t next = 0;
  for (const std::size_t end : ends) {
    IntakeResult& result = results.emplace_back();
    const std::uint32_t demoted_before = sorter.demoted();
    for (std::uint32_t index = 0; next < end; ++index, ++next) {
      const std::uint32_t accepted_before = result.accepted;
      take(events[next], index, result);
      if (result.accepted > accepted_before && !scheduler.time_of(events[next]))
        note_arrival(turn, events[next].type);
      if (names_another_address(events[next], turn.head)) ++result.ignored_addresses;
    }
    result.demoted = sorter.demoted() - demoted_before;
  }

  scheduler.write();
  Evaluation evaluation;
  if (!rules.empty())
    evaluation = evaluate_affected(rules, screen.changed_facts(), turn.recall()->facts);
  counters.evaluations += evaluation.evaluated;
  add_raised(turn, sorter, evaluation.raised_lines);
  sorter.write(screen.finish());
  review_alerts(turn.head);
  return results;
}

void ingest_raised(Turn& turn, std::string_view lines, const Source& source) {
  close_due_buckets(turn);
  if (!source.own_address.empty()) adopt_address(turn.head, {}, source);
  LaneSorter sorter(turn);
  add_raised(turn, sorter, lines);
  sorter.write({});
}

Millis topic_marks_expiry_ms(Turn& turn) {
  if (!turn.head.topic_marks.is_open()) return turn.head.timers.at_ms(Job::kExpireTopicMarks);
  return turn.topic_marks().empty() ? kNever : turn.topic_marks().front().at_ms + kIdLifetimeMs;
}

void expire_topic_marks(Turn& turn) {
  std::erase_if(turn.topic_marks(),
                [&](const TopicMark& mark) { return mark.at_ms + kIdLifetimeMs <= turn.now_ms; });
}

}  // namespace sumbucket
