// The operations of a webhook source's alerts.
#include "actors/alerts/round.h"
#include "actors/engine.h"

namespace sumbucket {
namespace {

struct AlertQuery {
  // The last alert of the page before.
  Millis since_ms = kNever;
  std::uint64_t number = 0;
  std::uint32_t limit = 0;

  void fields(auto& field) {
    field("sinceMs", defaulted(since_ms));
    field("number", defaulted(number));
    field("limit", limit);
  }
};

struct AlertList {
  std::vector<Alert> alerts;
  std::uint64_t total = 0;
  bool has_more = false;

  void fields(auto& field) {
    field("alerts", alerts);
    field("total", total);
    field("hasMore", has_more);
  }
};

struct NamedFiring {
  std::string id;
  std::optional<Hash64> firing;  // None for the present one.

  void fields(auto& field) {
    field("id", id);
    field("firing", firing);
  }
};

struct AlertSelection {
  std::vector<NamedFiring> firings;
  std::string by;

  void fields(auto& field) {
    field("firings", firings);
    field("by", defaulted(by));
  }
};

AlertRound on_report(AlertsTurn& turn, Context& context, std::vector<AlertReport>& reports) {
  AlertRound round = round_of_reports(turn, reports);
  if (std::optional<Task> task = sending(turn, context, round)) context.go_on(std::move(*task));
  turn.save();
  return round;
}

void on_wake(AlertsTurn& turn, Context& context, Nothing& /*args*/) {
  AlertRound round = round_of_due(turn);
  if (std::optional<Task> task = sending(turn, context, round)) context.start(std::move(*task));
  turn.save();
  turn.changes_nothing = false;  // The commit sets the next wake-up.
}

AlertRound on_settle(AlertsTurn& turn, Context& context, AlertRound& round) {
  settle_round(turn, context, round);
  turn.save();
  return round;
}

// Those that are open, newest first.
AlertList on_list(AlertsTurn& turn, Context& /*context*/, AlertQuery& query) {
  std::vector<const Alert*> open;
  for (std::size_t index = 0; index < kAlertPages; ++index) {
    for (const Alert& alert : turn.page(index)) {
      if (alert.is_open()) open.push_back(&alert);
    }
  }
  AlertList list{.total = open.size()};
  const auto place_of = [](const Alert* alert) {
    return std::pair(alert->since_ms, alert->number);
  };
  for (std::pair last(query.since_ms, query.number);;) {
    const Alert* next = nullptr;
    for (const Alert* alert : open) {
      if (place_of(alert) < last && (next == nullptr || place_of(next) < place_of(alert)))
        next = alert;
    }
    list.has_more = next != nullptr;
    if (!list.has_more || list.alerts.size() >= query.limit) return list;
    list.alerts.push_back(*next);
    last = place_of(next);
  }
}

Alert* find_open(AlertsTurn& turn, const NamedFiring& named) {
  Alert* alert = turn.find(named.id);
  const bool is_it = alert != nullptr && named.firing.value_or(alert->firing) == alert->firing;
  return is_it && alert->is_open() ? alert : nullptr;
}

// Leaves out those that are over.
std::vector<Alert> on_find(AlertsTurn& turn, Context& /*context*/, AlertSelection& selection) {
  std::vector<Alert> found;
  for (const NamedFiring& named : selection.firings) {
    if (const Alert* alert = find_open(turn, named)) found.push_back(*alert);
  }
  return found;
}

// The first to acknowledge one keeps it.
std::vector<Alert> on_acknowledge(AlertsTurn& turn, Context& context, AlertSelection& selection) {
  for (const NamedFiring& named : selection.firings) {
    Alert* alert = find_open(turn, named);
    if (alert == nullptr || alert->acknowledged_ms) continue;
    alert->acknowledged_ms = turn.now_ms;
    alert->acknowledged_by = selection.by;
  }
  turn.save();
  return on_find(turn, context, selection);
}

// An account's silence has ended, and only the account knows which alerts it has missed.
void on_repeat(AlertsTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.review_all_now();
  for (std::size_t index = 0; index < kAlertPages; ++index) {
    turn.open_if_due(index);
    if (turn.head.pages[index].due_ms > turn.now_ms) continue;
    for (Alert& alert : turn.page(index)) {
      for (Audience& audience : alert.audiences) audience.wants_repeat = true;
    }
  }
  turn.save();
}

void on_silence(AlertsTurn& turn, Context& /*context*/, Silence& silence) {
  add_silence(turn, turn.head.silences, silence);
  turn.review_all_now();
}

void on_end_silence(AlertsTurn& turn, Context& /*context*/, std::string& id) {
  remove_silence(turn, turn.head.silences, id);
  turn.review_all_now();
}

std::vector<Silence> on_silences(AlertsTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return turn.head.silences;
}

void on_restored(AlertsTurn& turn, Context& context, Nothing& args) {
  for (OldAlert& old : turn.head.old_alerts) ++old.episode;
  turn.head.restored_ms = turn.now_ms;
  // An account that was imported earlier may have asked while there was nothing here.
  on_repeat(turn, context, args);
}

constexpr std::array kAlertsOperations{
    operation<on_report>("report", Access::kWrite),
    operation<on_acknowledge>("acknowledge", Access::kWrite),
    operation<on_silence>("silence", Access::kWrite),
    operation<on_end_silence>("endSilence", Access::kWrite),
    operation<on_list>("list", Access::kRead),
    operation<on_find>("find", Access::kRead),
    operation<on_silences>("silences", Access::kRead),
    operation<on_repeat>("repeat", Access::kInternal),
    operation<on_restored>("restored", Access::kInternal),
    operation<on_wake>("wake", Access::kInternal),
    operation<on_settle>("settle", Access::kInternal),
};

}  // namespace

const ActorClass kAlertsClass{AlertsHead::kClassName, kAlertsOperations, take_turn<AlertsTurn>};

}  // namespace sumbucket
