#include "batching/pace.h"

#include <algorithm>

namespace sumbucket {
namespace {

constexpr double kShortMinutes = 1;
constexpr double kLongMinutes = 15;

// Close to exp(-elapsed / horizon), without a library call.
double fade(Millis elapsed_ms, double horizon_minutes) {
  const double x = static_cast<double>(elapsed_ms) / (horizon_minutes * kMinuteMs);
  return 1 / (1 + (x * (1 + (x * (0.5 + (x / 6))))));
}

}  // namespace

void observe(Pace& pace, const Arrival& arrival, const Policy& /*policy*/) {
  const Millis gap_ms = pace.seen ? arrival.at_ms - pace.last_arrival_ms : kQuietMs;
  pace.short_events = (pace.short_events * fade(gap_ms, kShortMinutes)) + arrival.count;
  pace.long_events = (pace.long_events * fade(gap_ms, kLongMinutes)) + arrival.count;
  pace.last_gap_ms = gap_ms;
  pace.last_arrival_ms = arrival.at_ms;
  pace.seen = true;
}

Millis hold_ms(const Pace& pace, const Policy& policy, Millis /*opened_ms*/) {
  if (pace.last_gap_ms >= policy.email_cost_ms) {
    return 0;
  }
  const auto hold = static_cast<Millis>(3 * policy.patience * static_cast<double>(pace.last_gap_ms));
  return std::clamp(hold, policy.email_cost_ms / 10, policy.email_cost_ms);
}

double events_per_minute(const Pace& pace, Millis now_ms) {
  const Millis idle_ms = std::max<Millis>(0, now_ms - pace.last_arrival_ms);
  return pace.short_events * fade(idle_ms, kShortMinutes) / kShortMinutes;
}

bool is_rising(const Pace& pace) {
  return pace.short_events / kShortMinutes > pace.long_events / kLongMinutes;
}

}  // namespace sumbucket
