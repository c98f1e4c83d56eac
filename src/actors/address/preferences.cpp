#include "actors/address/preferences.h"

namespace sumbucket {
namespace {

constexpr Millis kLargestClockChangeMs = 3 * kHourMs;

}  // namespace

bool MutedKind::mutes(const Gist& gist) const {
  const Titled& titled = gist.titled();
  if (titled.type != type || gist.is_urgent() || gist.level() > level.value_or(Level::kError) ||
      (!gist.level() && level == Level::kDebug))
    return false;
  const Shape wanted = shape_of_pattern(pattern);
  const Shape shape = shape_of_title(titled);
  if (!fits_shape(wanted.tokens(), shape.tokens())) return false;
  const Places places(wanted.tokens(), titled, shape);
  return std::ranges::all_of(pins, [&](const Pin& pin) { return pin.admits(places); });
}

DigestTime Preferences::time_of_digest(bool is_weekly) const {
  constexpr Millis kMondayMorningMs = 9 * kHourMs;
  Millis at_ms = digest_time_ms.value_or(kMondayMorningMs);
  if (digest) at_ms = digest->at_ms + (digest->is_weekly ? 0 : at_ms - time_of_day(at_ms));
  return {is_weekly, is_weekly ? at_ms : time_of_day(at_ms)};
}

Millis outside_quiet_hours(const QuietHours& hours, const Zone& zone, Millis at_ms) {
  const Millis length_ms = time_of_day(hours.to_ms - hours.from_ms);
  // Again, since clocks that jump over the end may land in the next day's quiet hours.
  while (true) {
    const Millis local_ms = zone.local_of(at_ms);
    const Millis into_ms = time_of_day(local_ms - hours.from_ms);
    if (into_ms >= length_ms) return at_ms;
    at_ms = zone.reaches(local_ms - into_ms + length_ms, at_ms);
  }
}

Millis next_digest_ms(const DigestTime& digest, const Zone& zone, Millis after_ms) {
  const Millis period_ms = digest.is_weekly ? kWeekMs : kDayMs;
  const Millis local_ms = zone.local_of(after_ms);
  const Millis next_local_ms =
      local_ms + floor_mod(digest.at_ms - time_of_week(local_ms), period_ms);
  const Millis first_shown_ms = zone.reaches(next_local_ms, after_ms - kLargestClockChangeMs);
  return first_shown_ms > after_ms ? first_shown_ms
                                   : zone.reaches(next_local_ms + period_ms, after_ms);
}

}  // namespace sumbucket
