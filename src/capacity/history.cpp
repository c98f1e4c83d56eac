#include "capacity/history.h"

#include <algorithm>
#include <cmath>

namespace sumbucket::capacity {
namespace {

constexpr Slot kUnknown;

int floor_div(Millis at_ms, Millis period_ms) {
  return static_cast<int>((at_ms - floor_mod(at_ms, period_ms)) / period_ms);
}

// An interval belongs to the slot that it starts in; a longer one, to as many as it fills.
int slots_filled(const Sample& sample) {
  return std::max(1, floor_div(sample.span_ms + kSlotMs / 2, kSlotMs));
}

}  // namespace

History::History(std::span<const Sample> samples, SizeBy size_by, Zone zone)
    : zone_(std::move(zone)) {
  for (const Sample& sample : samples) start_ms_ = std::min(start_ms_, sample.at_ms);
  start_ms_ -= floor_mod(zone_.local_of(start_ms_), kSlotMs);
  int end = 0;
  for (const Sample& sample : samples) {
    end = std::max(end, slot_at(sample.at_ms) + slots_filled(sample));
  }
  slots_ = std::vector<Slot>(end);

  std::vector<double> seconds_seen(end);
  for (const Sample& sample : samples) {
    const double seconds = static_cast<double>(sample.span_ms) / kSecondMs;
    const Demand demand{sample.count / seconds, sample.service_seconds};
    const int first = slot_at(sample.at_ms);
    for (int index = first; index < first + slots_filled(sample); ++index) {
      Slot& slot = slots_[index];
      if (size_by == SizeBy::kMean) {
        seconds_seen[index] += seconds;
        const double weight = seconds / seconds_seen[index];
        const double busy = std::lerp(slot.demand.busy_threads(), demand.busy_threads(), weight);
        const double rate = std::lerp(slot.demand.rate, demand.rate, weight);
        slot.demand = {rate, rate > 0 ? busy / rate : 0};
      } else if (demand.busy_threads() >= slot.demand.busy_threads()) {
        slot.demand = demand;
      }
      slot.is_known = true;
      slot.continues = slot.continues || index > first;
    }
  }
}

const Slot& History::operator[](int slot) const {
  return slot >= 0 && slot < size() ? slots_[slot] : kUnknown;
}

int History::known_count(int first) const {
  int count = 0;
  for (int slot = first; slot < size(); ++slot) count += (*this)[slot].is_known ? 1 : 0;
  return count;
}

int History::slot_at(Millis at_ms) const { return floor_div(at_ms - start_ms_, kSlotMs); }

int History::week_slot(int slot) const { return floor_div(time_of_week(local_ms(slot)), kSlotMs); }

int History::day(int slot) const {
  return floor_div(local_ms(slot), kDayMs) - floor_div(local_ms(0), kDayMs);
}

int History::days_before(int slot, int days) const {
  const int guess = slot - days * kDaySlots;
  return guess + floor_div(local_ms(slot) - days * kDayMs - local_ms(guess), kSlotMs);
}

bool is_enough_to_plan(const History& history) {
  // A week in which the clocks go forward is an hour short.
  return history.size() >= kWeekSlots - 2 &&
         history.known_count(history.size() - 4 * kWeekSlots) >= kWeekSlots / 2;
}

}  // namespace sumbucket::capacity
