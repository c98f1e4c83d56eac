#pragma once

#include "actors/account/filter/filtering.h"
#include "actors/account/timer/timetable.h"
#include "actors/turn/context.h"
#include "actors/turn/screen.h"

// Events for later. Until its time, only an event's id is looked at; then it is taken in as any
// other is, and meets the choices and the facts of that time.
namespace sumbucket {

// Puts those of a turn's events that must wait into the timetable.
class Scheduler {
 public:
  // This makes its reads, so construct it before the Screen.
  Scheduler(Turn& turn, std::span<const Event> events);

  // Its own time, or a moment while its tenant cannot be read: it may be transactional.
  std::optional<Millis> time_of(const Event& event) const;
  bool is_full() const;
  // False for a duplicate, which is counted in `result`.
  bool is_new(const Event& event, Screen& screen, IntakeResult& result);
  void refuse(std::uint32_t index, IntakeResult& result) const;
  void add(const Event& event, Millis at_ms) { timetable_.add(scheduled(event, at_ms)); }
  // Until `transactionalPerHour` has room, for an event that cannot be refused.
  void put_off(const Event& event);
  void write() { timetable_.write(); }

 private:
  ScheduledEvent scheduled(const Event& event, Millis at_ms) const;
  std::uint64_t max_count() const;

  Turn& turn_;
  Timetable timetable_;
  std::int64_t put_off_ = 0;
};

// Takes in the events of those timers that are the timetable's.
void release_scheduled(Turn& turn, Context& context, std::span<const Timer> timers);

// As `cancel`, which is to follow it. One page a turn.
CancelResult cancel_scheduled(Turn& turn, const Selection& selection, Key from);

}  // namespace sumbucket
