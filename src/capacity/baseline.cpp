#include "capacity/baseline.h"

#include <algorithm>

namespace sumbucket::capacity {

int utc_day_slot(const History& history, int slot) {
  return static_cast<int>(time_of_day(history.start_ms(slot)) / kSlotMs);
}

BaselineDay baseline_day(const History& history, int end, const Sizing& sizing) {
  BaselineDay day{};
  std::array<int, kDaySlots> needs{};
  for (int slot = end - kWeekSlots; slot < end; ++slot) {
    const Demand& demand = history[slot].demand;
    const int place = utc_day_slot(history, slot);
    needs[place] = std::max(needs[place], servers_needed(demand, sizing));
    if (demand.busy_threads() > day.highest[place].busy_threads()) day.highest[place] = demand;
  }
  for (int place = 0; place < kDaySlots; ++place) {
    const int halfway = (needs[place] + needs[(place + 1) % kDaySlots] + 1) / 2;
    day.servers[place] = within_bounds(std::max(needs[place], halfway), sizing);
  }
  return day;
}

int peak_servers(const BaselineDay& day) { return std::ranges::max(day.servers); }

}  // namespace sumbucket::capacity
