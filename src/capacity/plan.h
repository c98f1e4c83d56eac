#pragma once

#include <array>
#include <span>
#include <vector>

#include "capacity/schedule.h"
#include "capacity/week.h"

namespace sumbucket::capacity {

// One slot's working, from its load to its servers.
struct PlannedSlot {
  Outlook outlook;
  double wait_threads = 0;  // What a wait target adds.
  int need = 0;             // Of the expected load alone.
  int servers = 0;
  bool is_capped = false;  // By the ceiling.
};

// From Monday 00:00.
struct Plan {
  std::vector<PlannedSlot> slots = std::vector<PlannedSlot>(kWeekSlots);
  std::vector<Window> windows;
  double rate_trend = 1;
  double service_trend = 1;
  double server_hours = 0;
};

// Customers that behave like those of the history, on their own clocks.
struct Market {
  double share = 1;  // Of the history's customers.
  Millis ahead_ms = 0;
};

// On the clocks of the history's zone.
Plan weekly_plan(const History& history, const Sizing& sizing, std::span<const Market> markets);

// In UTC.
Plan baseline_plan(const History& history, const Sizing& sizing);

// What the trend-following mode runs at `now_ms`; none where the fixed schedule must stand in.
std::optional<int> follow(const History& history, const Sizing& sizing, Millis now_ms);

}  // namespace sumbucket::capacity
