#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/turn/categories.h"
#include "base/fields.h"
#include "base/zone.h"
#include "recap/gist.h"
#include "recap/spread.h"

namespace sumbucket {

// Times of day. They differ, and the end may be on the next day.
struct QuietHours {
  Millis from_ms = 0;
  Millis to_ms = 0;

  void fields(auto& field) {
    field(1, "fromMs", from_ms);
    field(2, "toMs", to_ms);
  }
};

struct DigestTime {
  bool is_weekly = false;
  Millis at_ms = 0;  // A time of day, or of week.

  bool operator==(const DigestTime&) const = default;

  void fields(auto& field) {
    field(1, "isWeekly", is_weekly);
    field(2, "atMs", at_ms);
  }
};

// The events of one type whose titles fit a pattern, unless they are urgent, or differ from the
// line that was muted by a higher level or another state.
struct MutedKind {
  std::string type;
  std::string pattern;
  std::optional<Level> level;  // None for all but the critical.
  std::vector<Pin> pins;

  bool operator==(const MutedKind&) const = default;
  bool mutes(const Gist& gist) const;

  void fields(auto& field) {
    field(1, "type", type);
    field(2, "pattern", pattern);
    field(3, "level", level);
    field(4, "only", pins);
    field.require(level <= Level::kCritical);
  }
};

// What a recipient has chosen, apart from unsubscribing, which belongs to the address.
struct Preferences {
  std::string time_zone;  // Empty for the deployment's.
  std::optional<QuietHours> quiet_hours;
  std::optional<DigestTime> digest;
  Millis digest_since_ms = 0;  // A new digest time does not count as having passed already.
  std::vector<std::string> muted_types;
  std::vector<MutedKind> muted_kinds;
  std::vector<Choice> deliver;
  std::optional<Millis> digest_time_ms;  // A time of week, as far as `digest` does not give it.
  std::optional<Millis> paused_until_ms;

  bool empty() const {
    return time_zone.empty() && !quiet_hours && !digest && !mutes_any() && deliver.empty() &&
           !digest_time_ms && !paused_until_ms;
  }
  DigestTime time_of_digest(bool is_weekly) const;
  bool mutes_any() const { return !muted_types.empty() || !muted_kinds.empty(); }

  void fields(auto& field) {
    field(1, "timeZone", nullable(time_zone));
    field(2, "quietHours", quiet_hours);
    field(3, "digest", digest);
    field(4, digest_since_ms);
    field(5, "mutedTypes", muted_types);
    field(6, "mutedKinds", muted_kinds);
    field(7, "deliver", deliver);
    field(8, digest_time_ms);
    field(9, "pausedUntilMs", paused_until_ms);
    field("digestTimeMs", time_of_digest(true).at_ms);
  }
};

// `at_ms`, or the end of the quiet hours that it falls in.
Millis outside_quiet_hours(const QuietHours& hours, const Zone& zone, Millis at_ms);

// The first digest time after `after_ms`. One that the clocks show twice counts once.
Millis next_digest_ms(const DigestTime& digest, const Zone& zone, Millis after_ms);

}  // namespace sumbucket
