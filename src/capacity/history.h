#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/zone.h"
#include "capacity/sizing.h"

namespace sumbucket::capacity {

inline constexpr Millis kSlotMs = 30 * kMinuteMs;
inline constexpr int kDaySlots = 48;
inline constexpr int kWeekSlots = 7 * kDaySlots;

// The arrivals of one interval.
struct Sample {
  Millis at_ms = 0;
  Millis span_ms = 0;
  double count = 0;
  double service_seconds = 0;  // Their mean.
};

enum class SizeBy : std::uint8_t { kBusiest, kMean };

struct Slot {
  Demand demand;
  bool is_known = false;
  // Its interval began in an earlier slot, which was therefore not known until this one ended.
  bool continues = false;
};

// Load by half hours of a zone's clock. Slots are numbered from the first sample's, and may be
// asked for on either side of those that are known.
class History {
 public:
  // `samples` may be in any order, and must not be empty.
  History(std::span<const Sample> samples, SizeBy size_by, Zone zone);

  int size() const { return static_cast<int>(slots_.size()); }
  const Slot& operator[](int slot) const;
  // Of the slots from `first` on.
  int known_count(int first = 0) const;

  Millis start_ms(int slot) const { return start_ms_ + slot * kSlotMs; }
  int slot_at(Millis at_ms) const;
  // From 0, which is Monday 00:00 on the zone's clocks.
  int week_slot(int slot) const;
  // The zone's calendar day, from 0.
  int day(int slot) const;
  // The slot in which the clocks showed the same time, so many days before.
  int days_before(int slot, int days) const;

 private:
  Millis local_ms(int slot) const { return zone_.local_of(start_ms(slot)); }

  Zone zone_;
  Millis start_ms_ = kNever;
  std::vector<Slot> slots_;
};

// A plan needs a week, and half a week's worth of known slots in the last four.
bool is_enough_to_plan(const History& history);

}  // namespace sumbucket::capacity
