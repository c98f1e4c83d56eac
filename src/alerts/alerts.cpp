#include "alerts/alerts.h"

#include <algorithm>

namespace sumbucket {
namespace {

// Sooner than this after its end, "firing" is a retry or another replica's late copy.
constexpr Millis kStragglerMs = 10 * kMinuteMs;

// A resolved one outlasts its ids, so that its episodes can start again from 0.
Millis lapse_ms(const Alert& alert) { return alert.noted_ms + (alert.is_firing ? 90 : 4) * kDayMs; }

std::vector<Alert>& live_alerts(AlertsTurn& turn) {
  std::erase_if(turn.head.alerts, [&](const Alert& old) { return lapse_ms(old) <= turn.now_ms; });
  return turn.head.alerts;
}

std::optional<std::uint32_t> episode_of(AlertsTurn& turn, Alert& known, bool is_firing) {
  const Millis age_ms = turn.now_ms - known.noted_ms;
  if (!is_firing) return known.is_firing ? std::optional(known.episode) : std::nullopt;
  if (!known.is_firing)
    return age_ms < kStragglerMs ? std::nullopt : std::optional(known.episode + 1);
  // A repeat keeps it from lapsing, at one write a day.
  if (age_ms >= kDayMs) {
    known.noted_ms = turn.now_ms;
    turn.changes_nothing = false;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::optional<std::uint32_t>> check_alerts(AlertsTurn& turn,
                                                       std::span<const Alert> reports) {
  std::vector<Alert>& alerts = live_alerts(turn);
  turn.changes_nothing = true;
  std::vector<std::optional<std::uint32_t>> episodes;
  episodes.reserve(reports.size());
  for (const Alert& report : reports) {
    const auto known = std::ranges::lower_bound(alerts, report.key, {}, &Alert::key);
    const bool is_known = known != alerts.end() && known->key == report.key;
    episodes.push_back(is_known ? episode_of(turn, *known, report.is_firing) : 0);
  }
  return episodes;
}

std::size_t note_told(AlertsTurn& turn, std::span<const Alert> told) {
  std::vector<Alert>& alerts = live_alerts(turn);
  for (Alert alert : told) {
    alert.noted_ms = turn.now_ms;
    const auto place = std::ranges::lower_bound(alerts, alert.key, {}, &Alert::key);
    if (place != alerts.end() && place->key == alert.key) {
      *place = alert;
    } else {
      alerts.insert(place, alert);
    }
  }
  std::size_t firing_pushed_out = 0;
  while (alerts.size() > kMaxAlerts) {
    const auto first_to_lapse = std::ranges::min_element(alerts, {}, lapse_ms);
    firing_pushed_out += first_to_lapse->is_firing ? 1 : 0;
    alerts.erase(first_to_lapse);
  }
  return firing_pushed_out;
}

Commit commit(AlertsTurn& turn) {
  const std::vector<Alert>& alerts = live_alerts(turn);
  if (alerts.empty()) return {};
  // A day late, so that one write clears many.
  return {.head = encode(kHeadKey, turn.head),
          .wake_ms = lapse_ms(std::ranges::min(alerts, {}, lapse_ms)) + kDayMs};
}

}  // namespace sumbucket
