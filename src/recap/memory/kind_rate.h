#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/time.h"
#include "recap/novelty.h"

// How often one kind comes, and whether that is a surge. docs/kinds.md gives the rule.
namespace sumbucket {

// One number for each of a row of equal spans, newest first. Those past its end are 0.
using Bins = std::vector<std::uint32_t>;

// The highest that a sliding count has lately been. A rise counts only once it is a period old, or
// it would be its own yardstick.
struct RecentPeak {
  std::uint32_t in_period = 0;
  std::uint32_t in_last_period = 0;
  std::uint32_t settled = 0;
  Millis settled_age_ms = 0;

  void fields(auto& field) {
    field(1, in_period);
    field(2, in_last_period);
    field(3, settled);
    field(4, settled_age_ms);
  }
};

struct Surge {
  Millis from_ms = 0;
  Millis last_ms = 0;
  std::uint32_t limit = 0;  // The count in five minutes that it passed. It lasts while it is over.
  SurgeRate rate;

  void fields(auto& field) {
    field(1, from_ms);
    field(2, last_ms);
    field(3, limit);
    field(4, rate);
  }
};

class KindRate {
 public:
  static constexpr std::size_t kDays = 30;
  static constexpr std::size_t kSlots = 24;
  static constexpr Millis kSlotMs = 5 * kMinuteMs;

  enum class State : std::uint8_t { kUsual, kSurgeBegins, kSurging };

  // An event earlier than the last counts at the time of that. `opens_message`: it is its kind's
  // first in a message, which then tells of its own rate.
  State add(Millis at_ms, bool opens_message);
  // Takes in the events of a kind that has proved to be the same.
  void merge(KindRate other);
  // Gives up the detail that no later event can need.
  void rest(Millis now_ms);

  Millis last_ms() const { return last_ms_; }
  const std::optional<Surge>& surge() const { return surge_; }
  // Surges aside. None until it has been watched for a while.
  std::optional<double> usual_per_hour() const;
  std::uint32_t peak_per_slot() const;
  std::uint32_t peak_per_hour() const;
  // Oldest first, ending with the day in UTC, or the slot, that contains `now_ms`.
  Bins days(Millis now_ms) const;
  Bins slots(Millis now_ms) const;
  std::size_t stored_bytes() const;

  void fields(auto& field) {
    field(1, last_ms_);
    field(2, days_);
    field(3, slot_peaks_);
    field(4, hour_peaks_);
    field(5, calm_events_);
    field(6, calm_ms_);
    field(7, ticks_);
    field(8, slots_);
    field(9, recent_slot_);
    field(10, recent_hour_);
    field(11, surge_);
  }

 private:
  void advance(Millis to_ms);
  bool begins_surge(std::uint32_t in_slot, std::uint32_t in_hour);

  Millis last_ms_ = 0;  // The newest of each of the bins contains this time.
  Bins days_;
  Bins slot_peaks_;  // By day: the most in any five minutes,
  Bins hour_peaks_;  // and in any hour.
  // Outside surges. Both are halved each week or so.
  std::uint64_t calm_events_ = 0;
  Millis calm_ms_ = 0;
  Bins ticks_;  // Of ten seconds.
  Bins slots_;
  std::optional<RecentPeak> recent_slot_;
  std::optional<RecentPeak> recent_hour_;
  std::optional<Surge> surge_;  // The latest.
};

}  // namespace sumbucket
