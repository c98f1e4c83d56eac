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
  int running = 0;         // The most at any time in it, as a lead starts later slots' early.

  void fields(auto& field) {
    field("rate", outlook.expected.rate);
    field("serviceSeconds", outlook.expected.service_seconds);
    field("busyThreads", outlook.expected.busy_threads());
    field("marginThreads", outlook.margin_threads);
    field("waitThreads", wait_threads);
    field("need", need);
    field("servers", servers);
    field("isCapped", is_capped);
    field("running", running);
  }
};

// From Monday 00:00.
struct Plan {
  std::vector<PlannedSlot> slots = std::vector<PlannedSlot>(kWeekSlots);
  std::vector<Window> windows;
  double rate_trend = 1;
  double service_trend = 1;
  double server_hours = 0;

  void fields(auto& field) {
    field("slots", slots);
    field("windows", windows);
    field("rateTrend", rate_trend);
    field("serviceTrend", service_trend);
    field("serverHours", server_hours);
  }
};

// Customers that behave like those of the history, on their own clocks.
struct Market {
  double share = 1;  // Of the history's customers.
  Millis ahead_ms = 0;

  void fields(auto& field) {
    field("share", share);
    field("aheadMs", ahead_ms);
  }
};

// On the clocks of the history's zone.
Plan weekly_plan(const History& history, const Sizing& sizing, std::span<const Market> markets);

// In UTC.
Plan baseline_plan(const History& history, const Sizing& sizing);

// What the trend-following mode runs at `now_ms`; none where the fixed schedule must stand in.
std::optional<int> follow(const History& history, const Sizing& sizing, Millis now_ms);

}  // namespace sumbucket::capacity
