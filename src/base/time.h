#pragma once

#include <cstdint>

#include "base/whole.h"

namespace sumbucket {

// An instant on the host's clock, or a duration. The core never reads a clock itself.
using Millis = std::int64_t;

inline constexpr Millis kSecondMs = 1000;
inline constexpr Millis kMinuteMs = 60 * kSecondMs;
inline constexpr Millis kHourMs = 60 * kMinuteMs;
inline constexpr Millis kDayMs = 24 * kHourMs;

// Later than every deadline, so `std::min` finds the earliest without a special case.
inline constexpr Millis kNever = kMaxWhole;

// Never negative, also on a trace whose clock starts below zero.
constexpr Millis floor_mod(Millis at_ms, Millis period_ms) {
  return ((at_ms % period_ms) + period_ms) % period_ms;
}

constexpr Millis start_of_minute(Millis at_ms) { return at_ms - floor_mod(at_ms, kMinuteMs); }

}  // namespace sumbucket
