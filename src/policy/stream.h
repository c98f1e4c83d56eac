#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/time.h"
#include "policy/backoff.h"
#include "policy/budget.h"
#include "policy/pace.h"
#include "policy/policy.h"
#include "policy/reason.h"
#include "policy/series.h"

namespace sumbucket {

// The events that will share the next email.
struct Bucket {
  std::uint32_t count = 0;
  Millis opened_ms = 0;
  Millis due_ms = kNever;
  Reason reason = Reason::kFirst;
  bool promised = false;    // The deadline keeps a promise, so later events do not move it.
  bool budgeted = false;    // Its email counts against a budget.
  Millis news_ms = kNever;  // It has news, and goes by then.
  Reason news_reason = Reason::kNewKind;
  bool has_repeat = false;
  // If it opened with repeats: when their gap began, and when anything else then came.
  std::optional<Millis> gap_from_ms;
  std::optional<Millis> other_ms;  // With no repeats before it, this is `opened_ms`.

  bool is_backing_off() const { return gap_from_ms && !other_ms; }
  // The promises about waiting count from here.
  Millis start_ms() const { return other_ms.value_or(opened_ms); }
};

// When one stream's events go out. The service and replay both drive it this way:
// `close` a bucket that is due, `arrive`, and `close` again if that made it due at once.
struct Stream {
  Series series;
  Pace pace;
  Bucket bucket;
  Budget budget;
  Budget last_hour;
  Budget news_sent;
  std::optional<Backoff> backoff;
  std::optional<Millis> last_opened_ms;  // Of the bucket before this one.

  void fields(auto& field) {
    field(1, series);
    field(2, pace);
    field(3, bucket.count);
    field(4, bucket.opened_ms);
    field(5, bucket.due_ms);
    field(6, bucket.reason);
    field(7, bucket.promised);
    field(8, bucket.budgeted);
    field(9, budget);
    field(10, last_hour);
    field(11, news_sent);
    if (bucket.count > 0) {
      field(12, bucket.news_ms);
      field(13, bucket.news_reason);
      field(14, bucket.has_repeat);
    }
    field(15, bucket.gap_from_ms);
    field(16, bucket.other_ms);
    field(17, backoff);
    field(18, last_opened_ms);
  }
};

// What a stream has learned is stale after this long without an event.
inline constexpr Millis kForgetMs = 7 * kDayMs;

// Adds one event to an arrival. Of several types the greatest hash stands for all, so that the
// order of simultaneous events never changes a decision.
inline void join(Arrival& arrival, std::uint32_t type_hash) {
  ++arrival.count;
  arrival.type_hash = std::max(arrival.type_hash, type_hash);
}

// If the clock stepped back, moves the stream's times with it: no time passes, and no deadline is
// left in a future that was wrong.
void follow_clock(Stream& stream, Millis now_ms);

// Whether an event now would be the first, or the first after kQuietMs.
inline bool is_quiet(const Stream& stream, Millis now_ms) {
  return !stream.pace.seen || now_ms - stream.pace.last_arrival_ms >= kQuietMs;
}

// Takes in events that came together, and decides once when the bucket is due.
void arrive(Stream& stream, const Arrival& arrival, const Policy& policy);

// Decides again after the policy changed.
void reconsider(Stream& stream, const Policy& policy);

// Acts on what a look found in an arrival of the open bucket. Arrivals must be taken in order.
void heed(Stream& stream, Finding finding, Millis arrived_ms, Millis found_ms,
          const Policy& policy);

// When repeats would go that came after the last message. kNever if their rate would decide that.
Millis next_repeat_ms(const Stream& stream, const Policy& policy);

// Makes an open bucket due now.
void flush(Stream& stream, Millis now_ms);

inline bool is_due(const Stream& stream, Millis now_ms) { return stream.bucket.due_ms <= now_ms; }

// Takes events out of the bucket again, keeping its deadline for any that are left.
void withdraw(Stream& stream, std::uint32_t count, Millis now_ms);

// Empties the bucket and returns what it was.
Bucket close(Stream& stream, Millis now_ms);

// How many events the open bucket is expected to have when it goes; 1 when none is open.
std::uint64_t expected_bucket_size(const Stream& stream, const Policy& policy, Millis now_ms);

}  // namespace sumbucket
