#pragma once

#include <vector>

#include "base/time.h"

namespace sumbucket {

// The offset from UTC that applies from `from_ms` until the next entry's.
struct ZoneOffset {
  Millis from_ms = 0;
  Millis offset_ms = 0;

  void fields(auto& field) {
    field("fromMs", from_ms);
    field("offsetMs", offset_ms);
  }
};

// A time zone over the span that the host gave offsets for; outside it, the nearest one applies.
// A local time is milliseconds since 1970-01-01 00:00 on the zone's own clocks.
class Zone {
 public:
  Zone() = default;  // UTC.
  explicit Zone(std::vector<ZoneOffset> oldest_first) : offsets_(std::move(oldest_first)) {}

  Millis local_of(Millis at_ms) const;
  // The first instant, from `from_ms` on, at which the clocks show `local_ms` or later. So a time
  // that they skip is reached as they jump over it.
  Millis reaches(Millis local_ms, Millis from_ms) const;

 private:
  std::vector<ZoneOffset> offsets_;
};

inline constexpr Millis kWeekMs = 7 * kDayMs;

constexpr Millis time_of_day(Millis local_ms) { return floor_mod(local_ms, kDayMs); }

// Since Monday 00:00. The epoch fell on a Thursday.
constexpr Millis time_of_week(Millis local_ms) { return floor_mod(local_ms + 3 * kDayMs, kWeekMs); }

}  // namespace sumbucket
