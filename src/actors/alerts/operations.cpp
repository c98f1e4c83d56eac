// The operations of a webhook source's memory of alerts.
#include "actors/alerts/alerts.h"
#include "actors/engine.h"
#include "base/hash.h"

namespace sumbucket {
namespace {

struct AlertReport {
  std::string key;
  std::string identity;
  Alert alert;

  void fields(auto& field) {
    field("key", key);
    field("identity", identity);
    field("isFiring", alert.is_firing);
    field("episode", defaulted(alert.episode));
    field("startedAtMs", alert.started_ms);
    field("endedAtMs", alert.ended_ms);
  }
};

struct AlertsNoted {
  std::size_t firing_pushed_out = 0;

  void fields(auto& field) {
    field("firingPushedOut", firing_pushed_out);
    field("limit", kMaxAlerts);
  }
};

std::vector<Alert> alerts_of(const std::vector<AlertReport>& reports) {
  std::vector<Alert> alerts;
  for (const AlertReport& report : reports) {
    Alert& alert = alerts.emplace_back(report.alert);
    alert.key = Hash64{hash_of(report.key)};
    alert.identity = Hash64{hash_of(report.identity)};
  }
  return alerts;
}

std::vector<std::optional<AlertNews>> on_check(AlertsTurn& turn, Context& /*context*/,
                                               std::vector<AlertReport>& reports) {
  return check_alerts(turn, alerts_of(reports));
}

AlertsNoted on_told(AlertsTurn& turn, Context& /*context*/, std::vector<AlertReport>& reports) {
  return {note_told(turn, alerts_of(reports))};
}

void on_restored(AlertsTurn& turn, Context& /*context*/, Nothing& /*args*/) { skip_episodes(turn); }

constexpr std::array kAlertsOperations{
    operation<on_check>("check", Access::kWrite),
    operation<on_told>("told", Access::kWrite),
    operation<on_restored>("restored", Access::kInternal),
    operation<just_commit<AlertsTurn>>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kAlertsClass{AlertsHead::kClassName, kAlertsOperations, take_turn<AlertsTurn>};

}  // namespace sumbucket
