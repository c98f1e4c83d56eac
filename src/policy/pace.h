#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/time.h"
#include "policy/finding.h"
#include "policy/gap_history.h"
#include "policy/policy.h"

namespace sumbucket {

// The events of one stream that share a timestamp.
struct Arrival {
  Millis at_ms = 0;
  std::uint32_t count = 1;
  std::uint32_t type_hash = 0;  // Stands for all its events; 0 for none.
  // In a replay, which looks ahead: what a look finds in it, and how long after it came.
  std::uint16_t found_after_ms = 0;
  Finding finding;
};

// An arrival's context is its type and the rough length of the gap before it, hashed to a slot.
inline constexpr std::size_t kContextCount = 8;

// What a stream remembers about how its events arrive.
struct Pace {
  Millis last_arrival_ms = 0;
  bool seen = false;
  std::uint8_t context = 0;  // Of the last arrival.

  // The gaps before the last two arrivals; kNever where there was none.
  Millis last_gap_ms = kNever;
  Millis previous_gap_ms = kNever;

  // A spell is the run of arrivals since the last long gap.
  std::uint32_t spell_events = 0;
  Millis spell_longest_gap_ms = 0;

  // Counts that fade. The first two are for the status, the others for the forecast and the linger.
  double short_events = 0;     // Over a minute.
  double long_events = 0;      // Over 15 minutes.
  double burst_events = 0;     // Over a fifth of the email cost.
  double recent_arrivals = 0;  // Over three email costs.

  GapHistory all_gaps;
  std::array<GapHistory, kContextCount> gaps_after_context;

  void fields(auto& field) {
    field(1, last_arrival_ms);
    field(2, seen);
    field(3, context);
    field(4, last_gap_ms);
    field(5, previous_gap_ms);
    field(6, spell_events);
    field(7, spell_longest_gap_ms);
    field(8, short_events);
    field(9, long_events);
    field(10, burst_events);
    field(11, recent_arrivals);
    field(12, all_gaps);
    field(13, gaps_after_context);
  }
};
static_assert(sizeof(Pace) <= 256);

// Just under two email costs, so that a sender whose period is two still counts when it is early.
constexpr bool is_long_gap(Millis gap_ms, const Policy& policy) {
  return gap_ms >= policy.email_cost_ms * 19 / 10;
}

// Records an arrival. Its time may repeat, but never decreases.
void observe(Pace& pace, const Arrival& arrival, const Policy& policy);

// How long after the last arrival to keep the bucket opened at `opened_ms`; 0 means send now.
// Defined in linger.cpp.
Millis linger_ms(const Pace& pace, const Policy& policy, Millis opened_ms);

// The rate over about the last minute.
double events_per_minute(const Pace& pace, Millis now_ms);

// Whether, at the last arrival, the rate over a minute was above the rate over 15.
bool is_rising(const Pace& pace);

}  // namespace sumbucket
