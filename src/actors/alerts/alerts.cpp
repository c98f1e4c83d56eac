#include "actors/alerts/alerts.h"

#include <algorithm>
#include <unordered_map>

namespace sumbucket {
namespace {

// A resolved one outlasts its ids, so that its episodes can start again from 0.
Millis lapse_ms(const Alert& alert) {
  return alert.noted_ms + (alert.is_firing ? kFiringAlertLifetimeMs : 4 * kDayMs);
}

std::vector<Alert>& live_alerts(AlertsTurn& turn) {
  std::erase_if(turn.head.alerts, [&](const Alert& old) { return lapse_ms(old) <= turn.now_ms; });
  return turn.head.alerts;
}

std::optional<AlertNews> news_of(AlertsTurn& turn, Alert& known, bool is_firing) {
  const Millis age_ms = turn.now_ms - known.noted_ms;
  if (!is_firing) return known.is_firing ? std::optional(AlertNews{known.episode}) : std::nullopt;
  // It may be another replica's late copy, but a false "firing" does less harm than a missed one.
  if (!known.is_firing) return AlertNews{known.episode + 1};
  // A repeat keeps it from lapsing, at one write a day.
  if (age_ms >= kDayMs) {
    known.noted_ms = turn.now_ms;
    turn.changes_nothing = false;
  }
  return AlertNews{known.episode, true};
}

using Times = std::unordered_map<Hash64, Millis>;

Times latest_by_identity(std::span<const Alert> alerts, std::optional<Millis> Alert::* time) {
  Times latest;
  for (const Alert& alert : alerts) {
    if (const std::optional<Millis>& at_ms = alert.*time) {
      Millis& latest_ms = latest.try_emplace(alert.identity, *at_ms).first->second;
      latest_ms = std::max(latest_ms, *at_ms);
    }
  }
  return latest;
}

// Whether the report is of a firing that was over before a later one, already told, began.
bool is_late_copy(const Alert& report, const Alert* known, const Times& starts) {
  const auto latest = starts.find(report.identity);
  if (latest == starts.end() || !report.started_ms || latest->second <= *report.started_ms)
    return false;
  if (report.is_firing) return known != nullptr && !known->is_firing;
  return report.ended_ms && *report.ended_ms <= latest->second;
}

}  // namespace

std::vector<std::optional<AlertNews>> check_alerts(AlertsTurn& turn,
                                                   std::span<const Alert> reports) {
  std::vector<Alert>& alerts = live_alerts(turn);
  turn.changes_nothing = true;
  std::vector<std::optional<AlertNews>> news;
  news.reserve(reports.size());
  const Times starts = latest_by_identity(alerts, &Alert::started_ms);
  for (const Alert& report : reports) {
    const auto place = std::ranges::lower_bound(alerts, report.key, {}, &Alert::key);
    Alert* known = place != alerts.end() && place->key == report.key ? &*place : nullptr;
    if (is_late_copy(report, known, starts)) {
      news.emplace_back();
    } else {
      news.push_back(known == nullptr ? AlertNews{} : news_of(turn, *known, report.is_firing));
    }
  }
  return news;
}

std::size_t note_told(AlertsTurn& turn, std::span<const Alert> told) {
  std::vector<Alert>& alerts = live_alerts(turn);
  // Two replicas may give one firing different starts. Its end ends both.
  const Times ends = latest_by_identity(told, &Alert::ended_ms);
  for (Alert& known : alerts) {
    const auto end = ends.find(known.identity);
    if (!known.is_firing || end == ends.end() || known.started_ms >= end->second) continue;
    known.is_firing = false;
    known.noted_ms = turn.now_ms;
  }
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

void skip_episodes(AlertsTurn& turn) {
  constexpr std::uint32_t kMoreThanAnExportSees = 1'000'000;
  for (Alert& alert : turn.head.alerts) alert.episode += kMoreThanAnExportSees;
}

Commit commit(AlertsTurn& turn) {
  const std::vector<Alert>& alerts = live_alerts(turn);
  if (alerts.empty()) return {};
  // A day late, so that one write clears many.
  return {.head = encode(kHeadKey, turn.head),
          .wake_ms = lapse_ms(std::ranges::min(alerts, {}, lapse_ms)) + kDayMs};
}

}  // namespace sumbucket
