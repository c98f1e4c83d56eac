#pragma once

#include <cstdint>

#include "base/time.h"
#include "batching/policy.h"

namespace sumbucket {

// The events of one stream that share a timestamp.
struct Arrival {
  Millis at_ms = 0;
  std::uint32_t count = 1;
  std::uint32_t type_hash = 0;  // Of its last event; 0 for none.
};

// What a stream remembers about how its events arrive.
struct Pace {
  Millis last_arrival_ms = 0;
  bool seen = false;
  Millis last_gap_ms = 0;
  // Event counts that fade over about a minute and about 15 minutes.
  double short_events = 0;
  double long_events = 0;
};

template <class Archive>
void fields(Archive& archive, Pace& pace) {
  archive(pace.last_arrival_ms, pace.seen, pace.last_gap_ms, pace.short_events, pace.long_events);
}

// Records an arrival. Its time may repeat, but never decreases.
void observe(Pace& pace, const Arrival& arrival, const Policy& policy);

// How long after the last arrival to keep the bucket opened at `opened_ms`; 0 means send now.
Millis hold_ms(const Pace& pace, const Policy& policy, Millis opened_ms);

double events_per_minute(const Pace& pace, Millis now_ms);

// Whether the rate over the last minute is above the rate over the last 15.
bool is_rising(const Pace& pace);

}  // namespace sumbucket
