#pragma once

#include <array>
#include <vector>

#include "capacity/history.h"

namespace sumbucket::capacity {

// What one slot of the week is planned for.
struct Outlook {
  Demand expected;
  double margin_threads = 0;  // For the errors of past forecasts.

  Demand with_margin() const;
};

struct WeekOutlook {
  std::array<Outlook, kWeekSlots> slots;
  // Recent load over that of the typical week. Both are in `slots` already.
  double rate_trend = 1;
  double service_trend = 1;
};

// The fixed weekly schedule: a typical week, scaled by the recent trend, plus a margin. Each step
// takes medians or leaves the worst day out, so that one outage or freak day moves nothing.
class WeekPlanner {
 public:
  explicit WeekPlanner(const History& history);

  // For the week from slot `end` on, from earlier slots alone. `end` must be a week or more in.
  WeekOutlook outlook(int end, double risk) const;

 private:
  struct Typical {
    Demand demand;
    bool is_known = false;
  };
  struct Trend {
    double rate = 1;
    double service = 1;
  };

  Typical typical(int slot, int end) const;
  Trend trend(int end) const;
  double root_margin(int end, double risk) const;

  const History& history_;
  // How far the square root of each slot's busy threads passed that day's forecast.
  std::vector<double> root_errors_;
};

// Adds `share` of another zone's load, whose clocks are `slots_ahead` of those of `total`.
void add_load(WeekOutlook& total, const WeekOutlook& part, double share, int slots_ahead);

}  // namespace sumbucket::capacity
