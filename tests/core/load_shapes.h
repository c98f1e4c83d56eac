#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <vector>

#include "base/hash.h"
#include "capacity/history.h"

// Made-up load for the planner's tests.
namespace sumbucket::test {

// Monday 2024-02-05 00:00 UTC.
inline constexpr Millis kFirstMondayMs = 1'707'091'200'000;

// From 0 to 1, and the same for the same arguments on every platform.
inline double chance(std::uint64_t seed, std::uint64_t number) {
  return static_cast<double>(hash_of({}, seed * 1'000'003 + number) >> 11) / 0x1p53;
}

// One sample a slot, with a service time of 1 s: so `rate_at(slot)` is also its busy threads.
inline std::vector<capacity::Sample> samples_of(int days,
                                                const std::function<double(int)>& rate_at) {
  std::vector<capacity::Sample> samples(static_cast<std::size_t>(days) * capacity::kDaySlots);
  for (int slot = 0; capacity::Sample& sample : samples) {
    sample = {kFirstMondayMs + slot * capacity::kSlotMs, capacity::kSlotMs, rate_at(slot) * 1800,
              1};
    ++slot;
  }
  return samples;
}

// 10, and 60 on weekdays from 17:00 to 17:30.
inline double rush_hour(int slot) {
  const bool is_weekday = slot / capacity::kDaySlots % 7 < 5;
  return is_weekday && slot % capacity::kDaySlots == 34 ? 60 : 10;
}

// A daily wave about 100, with noise of up to a tenth either way.
inline std::function<double(int)> noisy_wave(std::uint64_t seed) {
  return [seed](int slot) {
    const double wave = 100 + 60 * std::sin(2 * std::numbers::pi * slot / capacity::kDaySlots);
    return wave * (0.9 + 0.2 * chance(seed, slot));
  };
}

}  // namespace sumbucket::test
