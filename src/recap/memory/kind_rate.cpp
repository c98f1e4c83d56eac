#include "recap/memory/kind_rate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sumbucket {
namespace {

constexpr Millis kTickMs = 10 * kSecondMs;
constexpr std::size_t kTicksPerMinute = kMinuteMs / kTickMs;
constexpr std::size_t kTicksPerSlot = KindRate::kSlotMs / kTickMs;
constexpr std::size_t kSlotsPerHour = kHourMs / KindRate::kSlotMs;

// A count is a surge when it passes the usual peak by three tenths, and by twice the standard
// deviation of a Poisson count.
constexpr double kPeakMargin = 1.3;
constexpr double kDeviations = 2;
constexpr double kLeastSurgeEvents = 10;
// The usual peak is the third highest of 14 days', so that one outage does not hide the next.
constexpr std::size_t kPeakDays = 14;
constexpr std::size_t kPeakRank = 3;

// It takes this much history to call anything usual, and a short one widens the margin.
constexpr Millis kLeastCalmMs = 10 * kMinuteMs;
constexpr double kDoublingCalmMs = 30 * kMinuteMs;
constexpr Millis kLeastCalmForHoursMs = 3 * kHourMs;
constexpr Millis kLongestCalmMs = 14 * kDayMs;

// One surge is one piece of news, unless it grows severalfold.
constexpr Millis kSurgeRestMs = 2 * kHourMs;
constexpr Millis kSurgePauseMs = 15 * kMinuteMs;
constexpr double kEscalation = 3;
constexpr Millis kLongestSurgeMs = 6 * kHourMs;

Millis spans_between(Millis from_ms, Millis to_ms, Millis span_ms) {
  return (to_ms - floor_mod(to_ms, span_ms) - from_ms + floor_mod(from_ms, span_ms)) / span_ms;
}

void shift(Bins& bins, Millis spans, std::size_t kept) {
  if (spans <= 0) return;
  bins.insert(bins.begin(), std::cmp_less(spans, kept) ? static_cast<std::size_t>(spans) : kept, 0);
  if (bins.size() > kept) bins.resize(kept);
  while (!bins.empty() && bins.back() == 0) bins.pop_back();
}

std::uint32_t& newest_of(Bins& bins) { return bins.empty() ? bins.emplace_back() : bins.front(); }

std::uint32_t sum_of_newest(const Bins& bins, std::size_t count) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < std::min(count, bins.size()); ++i) sum += bins[i];
  return sum;
}

void add_bins(Bins& bins, const Bins& other) {
  if (bins.size() < other.size()) bins.resize(other.size());
  for (std::size_t i = 0; i < other.size(); ++i) bins[i] += other[i];
}

Bins oldest_first(Bins bins, Millis spans, std::size_t size) {
  shift(bins, spans, size);
  bins.resize(size);
  std::ranges::reverse(bins);
  return bins;
}

double faded(const RecentPeak& peak) {
  constexpr double kFadeMs = 12 * kHourMs;
  return peak.settled * std::max(0.0, 1 - static_cast<double>(peak.settled_age_ms) / kFadeMs);
}

void advance_peak(RecentPeak& peak, Millis from_ms, Millis to_ms, Millis period_ms) {
  peak.settled_age_ms += to_ms - from_ms;
  for (Millis left = std::min<Millis>(spans_between(from_ms, to_ms, period_ms), 2); left > 0;
       --left) {
    const std::uint32_t settling =
        std::exchange(peak.in_last_period, std::exchange(peak.in_period, 0));
    if (settling == 0 || settling < faded(peak)) continue;
    peak.settled = settling;
    peak.settled_age_ms = to_ms - from_ms;
  }
}

void merge_peak(std::optional<RecentPeak>& peak, const std::optional<RecentPeak>& other) {
  if (!peak || !other) return;
  *peak = {peak->in_period + other->in_period, peak->in_last_period + other->in_last_period,
           static_cast<std::uint32_t>(faded(*peak) + faded(*other))};
}

void note_peak(RecentPeak& recent, Bins& by_day, std::uint32_t count) {
  recent.in_period = std::max(recent.in_period, count);
  newest_of(by_day) = std::max(newest_of(by_day), count);
}

// Only the days on which it came count, so a weekly job is its own yardstick.
double limit_of(const RecentPeak& recent, const Bins& by_day) {
  std::array<std::uint32_t, kPeakRank> highest{};
  std::size_t days = 0;
  for (std::size_t day = 1; day < by_day.size() && days < kPeakDays; ++day) {
    std::uint32_t peak = by_day[day];
    days += peak > 0 ? 1 : 0;
    for (std::uint32_t& ranked : highest) {
      if (peak > ranked) std::swap(peak, ranked);
    }
  }
  const double usual =
      days == 0 ? recent.settled
                : std::max<double>(highest[std::min(kPeakRank, (days + 1) / 2) - 1], faded(recent));
  return std::max(kLeastSurgeEvents - 1, kPeakMargin * usual + kDeviations * std::sqrt(usual));
}

}  // namespace

KindRate::State KindRate::add(Millis at_ms, bool opens_message) {
  const Millis before_ms = days_.empty() ? at_ms : last_ms_;
  last_ms_ = before_ms;
  advance(at_ms);
  for (Bins* bins : {&ticks_, &slots_, &days_}) ++newest_of(*bins);
  const std::uint32_t in_minute = sum_of_newest(ticks_, kTicksPerMinute);
  const std::uint32_t in_slot = sum_of_newest(ticks_, kTicksPerSlot);
  const std::uint32_t in_hour = sum_of_newest(slots_, kSlotsPerHour);
  note_peak(recent_slot_ ? *recent_slot_ : recent_slot_.emplace(), slot_peaks_, in_slot);
  note_peak(recent_hour_ ? *recent_hour_ : recent_hour_.emplace(), hour_peaks_, in_hour);

  const bool goes_on = surge_ && last_ms_ - surge_->last_ms < kSurgePauseMs &&
                       last_ms_ - surge_->from_ms < kLongestSurgeMs &&
                       (last_ms_ - surge_->from_ms < kMinuteMs ||
                        std::uint64_t{in_minute} * (kSlotMs / kMinuteMs) > surge_->limit);
  if (!goes_on) {
    ++calm_events_;
    calm_ms_ += last_ms_ - before_ms;
    for (; calm_ms_ > kLongestCalmMs; calm_ms_ /= 2) calm_events_ -= calm_events_ / 2;
  }
  const bool begins = in_hour >= kLeastSurgeEvents && begins_surge(in_slot, in_hour);
  if (!surge_ || (!begins && !goes_on)) return State::kUsual;
  surge_->last_ms = last_ms_;
  SurgeRate& rate = surge_->rate;
  // A surge that was first seen over an hour may then show in a minute.
  if (rate.is_hourly && in_slot > surge_->limit) rate = {0, false, rate.usual_per_hour};
  rate.count = std::max(opens_message ? 0 : rate.count, rate.is_hourly ? in_hour : in_minute);
  return begins ? State::kSurgeBegins : State::kSurging;
}

bool KindRate::begins_surge(std::uint32_t in_slot, std::uint32_t in_hour) {
  const Millis since_ms = surge_ ? last_ms_ - surge_->from_ms : kNever;
  if (calm_ms_ < kLeastCalmMs || since_ms < kSurgePauseMs || !recent_slot_ || !recent_hour_)
    return false;
  const bool is_rested = since_ms >= kSurgeRestMs;
  const double margin = 1 + kDoublingCalmMs / static_cast<double>(calm_ms_);
  const double limit = margin * limit_of(*recent_slot_, slot_peaks_);
  const bool is_fast = in_slot > (is_rested ? limit : kEscalation * limit);
  const bool is_over = !surge_ || last_ms_ - surge_->last_ms >= kSurgePauseMs;
  if (!is_fast && (!is_rested || !is_over || calm_ms_ < kLeastCalmForHoursMs ||
                   in_hour <= margin * limit_of(*recent_hour_, hour_peaks_)))
    return false;

  double usual_per_hour = surge_ ? surge_->rate.usual_per_hour : 0;
  if (is_over) {
    // Its start was taken for calm.
    const std::uint64_t events =
        calm_events_ - std::min<std::uint64_t>(calm_events_, is_fast ? in_slot : in_hour);
    // A few events in a few hours set no norm.
    if (static_cast<double>(events) < kLeastSurgeEvents && calm_ms_ < kDayMs) return false;
    calm_events_ = std::max<std::uint64_t>(events, 1);
    calm_ms_ -= is_fast ? kSlotMs : kHourMs;
    usual_per_hour = static_cast<double>(calm_events_) * kHourMs / static_cast<double>(calm_ms_);
  }
  surge_ = {last_ms_, last_ms_, static_cast<std::uint32_t>(limit), {0, !is_fast, usual_per_hour}};
  return true;
}

void KindRate::advance(Millis to_ms) {
  if (to_ms <= last_ms_) return;
  shift(ticks_, spans_between(last_ms_, to_ms, kTickMs), kTicksPerSlot);
  shift(slots_, spans_between(last_ms_, to_ms, kSlotMs), kSlots);
  const Millis days = spans_between(last_ms_, to_ms, kDayMs);
  for (Bins* bins : {&days_, &slot_peaks_, &hour_peaks_}) shift(*bins, days, kDays);
  if (recent_slot_) advance_peak(*recent_slot_, last_ms_, to_ms, kSlotMs);
  if (recent_hour_) advance_peak(*recent_hour_, last_ms_, to_ms, kHourMs);
  last_ms_ = to_ms;
}

void KindRate::merge(KindRate other) {
  if (other.days_.empty()) return;
  if (days_.empty()) last_ms_ = other.last_ms_;
  calm_ms_ = std::max(calm_ms_ + std::max<Millis>(other.last_ms_ - last_ms_, 0),
                      other.calm_ms_ + std::max<Millis>(last_ms_ - other.last_ms_, 0));
  calm_events_ += other.calm_events_;
  advance(other.last_ms_);
  other.advance(last_ms_);
  for (Bins KindRate::* bins : {&KindRate::days_, &KindRate::slot_peaks_, &KindRate::hour_peaks_,
                                &KindRate::ticks_, &KindRate::slots_})
    add_bins(this->*bins, other.*bins);
  merge_peak(recent_slot_, other.recent_slot_);
  merge_peak(recent_hour_, other.recent_hour_);
  if (other.surge_ && (!surge_ || surge_->last_ms < other.surge_->last_ms)) surge_ = other.surge_;
}

void KindRate::rest(Millis now_ms) {
  const Millis idle_ms = now_ms - last_ms_;
  if (idle_ms >= kSlotMs + kTickMs) ticks_.clear();
  if (idle_ms >= static_cast<Millis>(kSlots + 1) * kSlotMs) slots_.clear();
  if (idle_ms >= kDayMs) recent_slot_ = recent_hour_ = std::nullopt;
}

std::optional<double> KindRate::usual_per_hour() const {
  if (calm_ms_ < kLeastCalmMs) return std::nullopt;
  return static_cast<double>(calm_events_) * kHourMs / static_cast<double>(calm_ms_);
}

std::uint32_t KindRate::peak_per_slot() const {
  return slot_peaks_.empty() ? 0 : std::ranges::max(slot_peaks_);
}

std::uint32_t KindRate::peak_per_hour() const {
  return hour_peaks_.empty() ? 0 : std::ranges::max(hour_peaks_);
}

Bins KindRate::days(Millis now_ms) const {
  return oldest_first(days_, spans_between(last_ms_, now_ms, kDayMs), kDays);
}

Bins KindRate::slots(Millis now_ms) const {
  return oldest_first(slots_, spans_between(last_ms_, now_ms, kSlotMs), kSlots);
}

std::size_t KindRate::stored_bytes() const {
  // A number takes a byte for each seven bits, and a kind's days are much alike.
  const std::size_t day_bytes = calm_events_ < 128 ? 3 : 6;
  return 28 + day_bytes * days_.size() + ticks_.size() + slots_.size() + (recent_slot_ ? 28 : 0) +
         (surge_ ? 38 : 0);
}

}  // namespace sumbucket
