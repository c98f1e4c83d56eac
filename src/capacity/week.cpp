#include "capacity/week.h"

#include <algorithm>
#include <cmath>

#include "capacity/votes.h"

namespace sumbucket::capacity {
namespace {

constexpr int kProfileWeeks = 4;
constexpr int kMarginDays = 28;
// A rise is believed once it has lasted three days of five, and a fall after four of seven.
// Days are counted back from the history's end, so one freak day may touch two of them.
constexpr int kRiseDays = 5;
constexpr int kFewestTrendDays = 3;
constexpr int kFallDays = 7;
// A slot seen only once, with less than this share of other days' load, is taken as an outage.
constexpr double kOutageShare = 0.1;
// A service that wakes from near silence would otherwise multiply its noise.
constexpr double kLargestTrend = 10;

class DemandVotes {
 public:
  void add(const Demand& demand) {
    rates_.add(demand.rate);
    if (demand.rate > 0) services_.add(demand.service_seconds);
  }
  void add(const Slot& slot) {
    if (slot.is_known) add(slot.demand);
  }
  int size() const { return static_cast<int>(rates_.size()); }
  Demand median() const { return {rates_.median_or(0), services_.median_or(0)}; }

 private:
  Votes rates_;
  Votes services_;
};

// Of daily ratios, newest first.
class TrendVotes {
 public:
  void add(double actual, double typical) {
    if (actual <= 0 || typical <= 0) return;
    if (all_.size() < kRiseDays) newest_.add(actual / typical);
    all_.add(actual / typical);
  }
  double trend() const {
    if (all_.size() < kFewestTrendDays) return 1;
    return std::min(std::max(newest_.median_or(1), all_.median_or(1)), kLargestTrend);
  }

 private:
  Votes newest_;
  Votes all_;
};

// Counts vary as their square root, so on this scale one margin suits busy and quiet slots.
double root_of(const Demand& demand) { return std::sqrt(demand.busy_threads()); }

// A slot that was never seen gets the higher of the nearest two that were.
void fill_gaps(WeekOutlook& week, const std::array<bool, kWeekSlots>& is_known) {
  for (int slot = 0; slot < kWeekSlots; ++slot) {
    if (is_known[slot]) continue;
    for (const int step : {1, kWeekSlots - 1}) {
      int other = (slot + step) % kWeekSlots;
      while (other != slot && !is_known[other]) other = (other + step) % kWeekSlots;
      const Demand& nearest = week.slots[other].expected;
      Demand& own = week.slots[slot].expected;
      if (nearest.busy_threads() > own.busy_threads()) own = nearest;
    }
  }
}

}  // namespace

Demand Outlook::with_margin() const {
  if (expected.service_seconds <= 0) return expected;
  return {expected.rate + margin_threads / expected.service_seconds, expected.service_seconds};
}

WeekPlanner::WeekPlanner(const History& history) : history_(history), root_errors_(history.size()) {
  Trend today;
  for (int slot = 0; slot < history.size(); ++slot) {
    if (slot >= kWeekSlots && history.day(slot) != history.day(slot - 1)) today = trend(slot);
    // The first week has no forecast, so its days are measured against one another.
    const Demand usual = typical(slot, std::max(slot, kWeekSlots)).demand;
    root_errors_[slot] = root_of(history[slot].demand) -
                         root_of({usual.rate * today.rate, usual.service_seconds * today.service});
  }
}

WeekOutlook WeekPlanner::outlook(int end, double risk) const {
  const Trend recent = trend(end);
  WeekOutlook week{.rate_trend = recent.rate, .service_trend = recent.service};
  std::array<bool, kWeekSlots> is_known{};
  Votes services;
  // Runs into a second week for the hour that a change of the clocks skips.
  for (int slot = end; slot < end + 2 * kWeekSlots; ++slot) {
    const int place = history_.week_slot(slot);
    if (is_known[place]) continue;
    const Typical usual = typical(slot, end);
    Demand& expected = week.slots[place].expected;
    expected = {usual.demand.rate * recent.rate, usual.demand.service_seconds * recent.service};
    is_known[place] = usual.is_known;
    if (expected.service_seconds > 0) services.add(expected.service_seconds);
  }
  fill_gaps(week, is_known);

  const double margin = root_margin(end, risk);
  for (Outlook& slot : week.slots) {
    if (slot.expected.service_seconds <= 0) slot.expected.service_seconds = services.median_or(0);
    slot.margin_threads = margin * (2 * root_of(slot.expected) + margin);
  }
  return week;
}

// The median of the same time of the week, in the weeks before `end`. While those are too few to
// outvote an odd one, the same time on the last week's other weekdays, or weekend day, has a vote.
WeekPlanner::Typical WeekPlanner::typical(int slot, int end) const {
  DemandVotes weeks;
  for (int week = 1; week <= 2 * kProfileWeeks && weeks.size() < kProfileWeeks; ++week) {
    const int then = history_.days_before(slot, 7 * week);
    if (then < end) weeks.add(history_[then]);
  }
  const int weeks_seen = weeks.size();
  if (weeks_seen >= 3) return {weeks.median(), true};

  DemandVotes like_days;
  DemandVotes all_days;
  const auto is_weekend = [&](int index) { return history_.week_slot(index) >= 5 * kDaySlots; };
  for (int back = -6; back <= 21; ++back) {
    const int then = history_.days_before(slot, back);
    if (back % 7 == 0 || then >= end || then < end - kWeekSlots) continue;
    all_days.add(history_[then]);
    if (is_weekend(then) == is_weekend(slot)) like_days.add(history_[then]);
  }
  const DemandVotes& days = like_days.size() > 0 || weeks_seen > 0 ? like_days : all_days;
  const bool stands_alone =
      weeks_seen == 1 && weeks.median().rate >= kOutageShare * days.median().rate;
  if (weeks_seen == 2 && days.size() > 0) weeks.add(days.median());
  const DemandVotes& votes = weeks_seen == 2 || stands_alone || days.size() == 0 ? weeks : days;
  return {votes.median(), votes.size() > 0};
}

// Each of the last days against the typical week, as it stands at `end`.
WeekPlanner::Trend WeekPlanner::trend(int end) const {
  TrendVotes rates;
  TrendVotes services;
  for (int day = 1; day <= kFallDays; ++day) {
    double rate = 0;
    double usual_rate = 0;
    double busy = 0;
    double busy_at_usual_speed = 0;
    for (int slot = end - day * kDaySlots; slot < end - (day - 1) * kDaySlots; ++slot) {
      if (!history_[slot].is_known) continue;
      const Demand& actual = history_[slot].demand;
      const Demand usual = typical(history_.days_before(slot, -7), end).demand;
      rate += actual.rate;
      usual_rate += usual.rate;
      if (usual.service_seconds <= 0) continue;
      busy += actual.busy_threads();
      busy_at_usual_speed += actual.rate * usual.service_seconds;
    }
    rates.add(rate, usual_rate);
    services.add(busy, busy_at_usual_speed);
  }
  return {rates.trend(), services.trend()};
}

double WeekPlanner::root_margin(int end, double risk) const {
  // The first week's errors are a stand-in, until there are three days of true ones.
  const int oldest = end >= kWeekSlots + 3 * kDaySlots ? kWeekSlots : 0;
  const int from = std::max(oldest, end - kMarginDays * kDaySlots);
  const auto error = [&](int slot) { return history_[slot].is_known ? root_errors_[slot] : 0.0; };

  // The worst 24 hours are left out, wherever they begin.
  int worst_end = from;
  double worst_excess = 0;
  double excess = 0;
  for (int slot = from; slot < end; ++slot) {
    excess += std::max(error(slot), 0.0);
    if (slot - kDaySlots >= from) excess -= std::max(error(slot - kDaySlots), 0.0);
    if (excess <= worst_excess) continue;
    worst_excess = excess;
    worst_end = slot + 1;
  }
  Votes errors;
  for (int slot = from; slot < end; ++slot) {
    const bool is_worst = slot < worst_end && slot >= worst_end - kDaySlots;
    if (history_[slot].is_known && !is_worst) errors.add(error(slot));
  }
  return std::max(errors.rarely_passed_or(risk, 0), 0.0);
}

void add_load(WeekOutlook& total, const WeekOutlook& part, double share, int slots_ahead) {
  for (int slot = 0; slot < kWeekSlots; ++slot) {
    const Outlook& more = part.slots[floor_mod(slot + slots_ahead, kWeekSlots)];
    Outlook& sum = total.slots[slot];
    const double busy = sum.expected.busy_threads() + share * more.expected.busy_threads();
    const double rate = sum.expected.rate + share * more.expected.rate;
    sum.expected = {rate, rate > 0 ? busy / rate : more.expected.service_seconds};
    sum.margin_threads += share * more.margin_threads;
  }
}

}  // namespace sumbucket::capacity
