#include "capacity/schedule.h"

#include <algorithm>

namespace sumbucket::capacity {

bool is_in_force(const Window& window, Millis local_ms) {
  const int minutes = window.end_minute - window.start_minute;
  const Millis length_ms = (minutes > 0 ? minutes : minutes + kDayMinutes) * kMinuteMs;
  for (int day = 0; day < 7; ++day) {
    const Millis start_ms = day * kDayMs + window.start_minute * kMinuteMs;
    const bool starts_that_day = (window.days >> day & 1U) != 0;
    if (starts_that_day && time_of_week(local_ms - start_ms) < length_ms) return true;
  }
  return false;
}

std::vector<int> steps_with_lead(std::span<const int> slots, Millis lead_ms) {
  const auto lead_steps = static_cast<std::size_t>((lead_ms + kStepMs - 1) / kStepMs);
  std::vector<int> steps(slots.size() * kSlotSteps);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (std::size_t ahead = step; ahead <= step + lead_steps; ++ahead) {
      steps[step] = std::max(steps[step], slots[ahead / kSlotSteps % slots.size()]);
    }
  }
  return steps;
}

std::vector<Window> windows_of(std::span<const int> week_steps) {
  constexpr int kDaySteps = kDaySlots * kSlotSteps;
  constexpr int kStepMinutes = kStepMs / kMinuteMs;
  std::vector<Window> windows;
  for (std::size_t day = 0; day < 7; ++day) {
    const std::span<const int> steps = week_steps.subspan(day * kDaySteps, kDaySteps);
    for (int start = 0, end = 0; start < kDaySteps; start = end) {
      while (end < kDaySteps && steps[end] == steps[start]) ++end;
      const Window run{1U << day, start * kStepMinutes, end * kStepMinutes, steps[start]};
      const auto twin = std::ranges::find_if(windows, [&](const Window& other) {
        return other.start_minute == run.start_minute && other.end_minute == run.end_minute &&
               other.servers == run.servers;
      });
      if (twin == windows.end()) {
        windows.push_back(run);
      } else {
        twin->days |= run.days;
      }
    }
  }
  return windows;
}

}  // namespace sumbucket::capacity
