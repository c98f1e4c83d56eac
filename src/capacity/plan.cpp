#include "capacity/plan.h"

#include <algorithm>
#include <cmath>

#include "capacity/baseline.h"
#include "capacity/follower.h"

namespace sumbucket::capacity {
namespace {

PlannedSlot size_slot(const Outlook& outlook, const Sizing& sizing) {
  const Demand demand = outlook.with_margin();
  const int servers = servers_needed(demand, sizing);
  return {.outlook = outlook,
          .wait_threads = threads_needed(demand, sizing) - demand.busy_threads(),
          .need = servers_needed(outlook.expected, sizing),
          .servers = within_bounds(servers, sizing),
          .is_capped = servers > sizing.ceiling};
}

void add_windows(Plan& plan, const Sizing& sizing) {
  std::array<int, kWeekSlots> servers{};
  for (int slot = 0; slot < kWeekSlots; ++slot) servers[slot] = plan.slots[slot].servers;
  const std::vector<int> steps = steps_with_lead(servers, sizing.lead_ms);
  plan.windows = windows_of(steps);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    int& running = plan.slots[step / kSlotSteps].running;
    running = std::max(running, steps[step]);
  }
  for (const int running : steps) plan.server_hours += running;
  plan.server_hours /= static_cast<double>(kHourMs) / kStepMs;
}

}  // namespace

Plan weekly_plan(const History& history, const Sizing& sizing, std::span<const Market> markets) {
  const WeekOutlook own = WeekPlanner(history).outlook(history.size(), sizing.risk);
  WeekOutlook total;
  for (const Market& market : markets) {
    const double slots_ahead = std::round(static_cast<double>(market.ahead_ms) / kSlotMs);
    add_load(total, own, market.share, static_cast<int>(slots_ahead));
  }
  Plan plan{.rate_trend = own.rate_trend, .service_trend = own.service_trend};
  for (int slot = 0; slot < kWeekSlots; ++slot) {
    plan.slots[slot] = size_slot(total.slots[slot], sizing);
  }
  add_windows(plan, sizing);
  return plan;
}

Plan baseline_plan(const History& history, const Sizing& sizing) {
  const BaselineDay day = baseline_day(history, history.size(), sizing);
  Plan plan;
  for (int slot = 0; slot < kWeekSlots; ++slot) {
    plan.slots[slot] = size_slot({day.highest[slot % kDaySlots]}, sizing);
    plan.slots[slot].servers = day.servers[slot % kDaySlots];
  }
  add_windows(plan, sizing);
  return plan;
}

std::optional<int> follow(const History& history, const Sizing& sizing, Millis now_ms) {
  const int current = history.slot_at(now_ms);
  if (current > history.size() + kDaySlots) return std::nullopt;
  Follower follower(history, sizing);
  Target target;
  for (int slot = 0; slot <= history.slot_at(now_ms + sizing.lead_ms); ++slot) {
    const std::optional<int> servers = follower.decide(slot);
    if (slot < current) continue;
    if (!servers) return std::nullopt;
    target.claim(*servers);
  }
  return target.servers;
}

}  // namespace sumbucket::capacity
