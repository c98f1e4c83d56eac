#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/time.h"
#include "storage/store.h"

namespace sumbucket {

// What a timer is for. Jobs that are due together run in this order. The numbers are stored.
enum class Job : std::uint8_t {
  kSweep,
  kSend,
  kLook,
  kTidy,
  kExpireFilters,
  kExpireTopicMarks,
  kExpireUntold,
  kReport,
  kNotify,
  kFollowSilence,
  kWatch,
  kExpireFeed,
  kRelease,  // Its subject is a row of the timetable.
  kExpireMemories,
};

struct Timer {
  Millis at_ms = kNever;
  Job what = Job::kSend;
  std::uint64_t subject = 0;  // The job's to define, if it has many timers.

  bool operator==(const Timer&) const = default;

  void fields(auto& field) {
    field(1, at_ms);
    field(2, what);
    field(3, subject);
  }
};

// An account's timers, in order of time. The earliest is its wake-up.
class Timers {
 public:
  Millis first_ms() const { return std::min(next_.empty() ? kNever : next_[0].at_ms, added_ms_); }

  // A job has one timer in the head. kNever stands for none.
  void set(Job what, Millis at_ms);
  Millis at_ms(Job what) const;

  // It can have any number more in records, each for the same small cost. Check `store.ok()` after
  // these. A crowded millisecond overflows into the next, so `add` returns the timer as stored.
  Timer add(Store& store, Timer timer);
  // Makes the reads that adding one will most likely need.
  static void prepare(Store& store, Millis at_ms);
  void remove(Store& store, const Timer& timer);
  // Removes the earliest of those that are due, as many as suit one turn.
  std::vector<Timer> take_due(Store& store, Millis now_ms);
  bool has_added() const { return added_count_ > 0; }

  void fields(auto& field) {
    field(1, next_);
    field(2, added_count_);
    if (has_added()) field(3, added_ms_);
  }

 private:
  std::vector<Timer> next_;
  std::uint64_t added_count_ = 0;
  Millis added_ms_ = kNever;  // None in the records is earlier.
  bool has_written_ = false;  // In this turn.
};

}  // namespace sumbucket
