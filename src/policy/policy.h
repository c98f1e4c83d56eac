#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/time.h"

namespace sumbucket {

// An arrival after this much silence is sent at once.
inline constexpr Millis kQuietMs = 900 * kSecondMs;

// Which events back off once they have been told three times. The numbers are stored.
enum class Repeats : std::uint8_t { kIdentical, kKind, kOff };
inline constexpr std::array<std::string_view, 3> kRepeatsWords{"identical", "kind", "off"};

// An identical event is a repeat only this soon after the last.
inline constexpr Millis kRepeatWithinMs = 2 * kHourMs;

// The settings that decide when a bucket is sent.
struct Policy {
  // How much waiting one email is worth.
  Millis email_cost_ms = 5 * kMinuteMs;
  Millis max_wait_ms = 30 * kMinuteMs;
  Millis min_wait_ms = 0;
  // The most emails in any 60 minutes, and in any 24 hours; 0 for no limit.
  std::int64_t emails_per_hour = 0;
  std::int64_t emails_per_day = 0;
  // The most recaps in any 60 minutes that go early for a new kind of event, or a surge.
  std::int64_t new_kinds_per_hour = 6;
  std::int64_t repeats_word = 0;  // Its place in kRepeatsWords.
  Millis repeat_wait_ms = 12 * kHourMs;
  // Scales the odds that another event is coming. Above 1, buckets stay open longer.
  double patience = 1.0;
  // Scales the weight of the stream's own past gaps. Above 1, it trusts them more.
  double learning = 1.0;

  Repeats repeats() const { return static_cast<Repeats>(repeats_word); }
};

// A setting that `tune` fits, with the range it may take.
struct Tunable {
  std::string_view name;
  double Policy::* member;
  double min;
  double max;
};

inline constexpr std::array<Tunable, 2> kTunables{{
    {.name = "patience", .member = &Policy::patience, .min = 0.5, .max = 2.0},
    {.name = "learning", .member = &Policy::learning, .min = 0.5, .max = 1.5},
}};

}  // namespace sumbucket
