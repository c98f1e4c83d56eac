#pragma once

#include <array>

#include "capacity/history.h"

// The methods that ours is measured against. Both look at the 7 days before slot `end`.
namespace sumbucket::capacity {

struct BaselineDay {
  std::array<Demand, kDaySlots> highest;
  std::array<int, kDaySlots> servers;
};

// From 0, which is 00:00 UTC.
int utc_day_slot(const History& history, int slot);

// The method of MealPal's talk "The Little Lawyer": the highest need at each time of the UTC day;
// and where the next slot is higher, halfway to that.
BaselineDay baseline_day(const History& history, int end, const Sizing& sizing);

int peak_servers(const BaselineDay& day);

}  // namespace sumbucket::capacity
