#include "capacity/backtest.h"

#include <algorithm>

#include "capacity/baseline.h"
#include "capacity/follower.h"
#include "capacity/schedule.h"
#include "capacity/week.h"

namespace sumbucket::capacity {
namespace {

constexpr double kSlotHours = static_cast<double>(kSlotMs) / kHourMs;

void score(Trial& trial, const std::vector<int>& needs, Millis lead_ms) {
  const std::vector<int> steps = steps_with_lead(trial.servers, lead_ms);
  for (std::size_t slot = 0; slot < needs.size(); ++slot) {
    if (needs[slot] == 0) continue;
    for (int step = 0; step < kSlotSteps; ++step) {
      trial.server_hours += steps[slot * kSlotSteps + step];
    }
    const int shortfall = needs[slot] - trial.servers[slot];
    if (shortfall > 0) ++trial.short_slots;
    trial.worst_shortfall = std::max(trial.worst_shortfall, shortfall);
  }
  trial.server_hours = trial.server_hours * kSlotHours / kSlotSteps;
}

}  // namespace

Backtest backtest(const History& history, const Sizing& sizing) {
  const WeekPlanner planner(history);
  Follower follower(history, sizing);
  Backtest result;
  WeekOutlook week;
  BaselineDay baseline{};
  for (int slot = 0; slot < history.size(); ++slot) {
    const std::optional<int> followed = follower.decide(slot);
    if (history.day(slot) < kBacktestWarmUpDays) {
      result.first_slot = slot + 1;
      continue;
    }
    if (history.day(slot) != history.day(slot - 1)) {
      int end = slot;
      while (history[end].continues) --end;
      week = planner.outlook(end, sizing.risk);
      baseline = baseline_day(history, end, sizing);
    }
    const Demand planned = week.slots[history.week_slot(slot)].with_margin();
    const int weekly = within_bounds(servers_needed(planned, sizing), sizing);
    const std::array<int, kMethodCount> servers{followed.value_or(weekly), weekly,
                                                baseline.servers[utc_day_slot(history, slot)],
                                                peak_servers(baseline)};
    for (int method = 0; method < kMethodCount; ++method) {
      result.trials[method].servers.push_back(servers[method]);
    }
    const int need = history[slot].is_known ? servers_needed(history[slot].demand, sizing) : 0;
    result.needs.push_back(need);
    result.needed_hours += need * kSlotHours;
    if (need > 0) ++result.scored_slots;
  }
  for (Trial& trial : result.trials) score(trial, result.needs, sizing.lead_ms);
  return result;
}

}  // namespace sumbucket::capacity
