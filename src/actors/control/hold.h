#pragma once

#include <algorithm>

#include "base/fields.h"
#include "base/time.h"
#include "delivery/retry.h"

namespace sumbucket {

// A host may give an answer of the control actor that is this old, so that sends do not all go
// through one actor.
inline constexpr Millis kHoldStaleMs = 2 * kSecondMs;

// An account may be in no list while its first send lasts, but for no longer than this.
constexpr Millis fleeting_send_ms(Millis lease_ms) { return lease_ms + 2 * kSecondMs; }

// The switch that stops all sending. An account reads it before each send.
struct Hold {
  Millis since_ms = kNever;

  bool is_on() const { return since_ms != kNever; }
  // A release wakes the accounts that the index knows to be waiting. This is for one whose host
  // died before it could report. Every held account pays a commit for each look.
  Millis next_look_ms(Millis now_ms) const {
    return now_ms + std::clamp((now_ms - since_ms) / 2, 15 * kMinuteMs, kLongestLookMs);
  }

  static constexpr Millis kLongestLookMs = kHourMs;

  void fields(auto& field) { field(1, "sinceMs", nullable(since_ms)); }
};

}  // namespace sumbucket
