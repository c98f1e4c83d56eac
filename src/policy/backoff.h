#pragma once

#include <algorithm>

#include "base/time.h"
#include "policy/policy.h"

namespace sumbucket {

// The time from one message with repeats to the next. It doubles with each.
class Backoff {
 public:
  // `since_sent_ms` is the time from the stream's last message to this repeat.
  void note_repeat(Millis at_ms, Millis since_sent_ms, const Policy& policy) {
    constexpr Millis kLeastGapMs = 30 * kMinuteMs;
    // Routine stays routine through a pause, but an identical event starts afresh.
    const bool has_ended =
        policy.repeats() == Repeats::kIdentical && at_ms - last_repeat_ms_ > kRepeatWithinMs;
    if (gap_ms_ == 0 || has_ended)
      gap_ms_ = std::max({kLeastGapMs, policy.max_wait_ms, twice(since_sent_ms)});
    last_repeat_ms_ = at_ms;
  }
  void note_sent() { gap_ms_ = twice(gap_ms_); }
  Millis gap_ms(const Policy& policy) const { return std::min(gap_ms_, policy.repeat_wait_ms); }

  void fields(auto& field) {
    field(1, gap_ms_);
    field(2, last_repeat_ms_);
  }

 private:
  static Millis twice(Millis span_ms) { return 2 * std::min(span_ms, 7 * kDayMs); }

  Millis gap_ms_ = 0;
  Millis last_repeat_ms_ = 0;
};

}  // namespace sumbucket
