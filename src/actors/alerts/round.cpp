#include "actors/alerts/round.h"

#include <algorithm>

#include "base/hash.h"
#include "delivery/retry.h"

namespace sumbucket {
namespace {

// Under the lease. A call that is given up may still land; its ids then make it a duplicate.
constexpr Millis kRoundTimeoutMs = 10 * kSecondMs;
// These bound a turn. What does not fit stays due.
constexpr std::size_t kRoundFullTellings = 2000;
constexpr std::size_t kRoundFullBytes = 3'000'000;

struct Refused {
  std::vector<std::uint32_t> indexes;

  void fields(auto& field) { field("notStored", indexes); }
};

void add_to_round(AlertRound& round, const AlertsTurn& turn, const Alert& alert,
                  const Audience& audience, const Telling& telling, std::string_view event) {
  auto parcel = std::ranges::find(round.parcels, audience.to, &AlertParcel::to);
  if (parcel == round.parcels.end()) parcel = round.parcels.insert(parcel, {audience.to});
  parcel->ids.push_back(alert.id);
  parcel->marks.push_back(telling.mark);
  parcel->wordings.push_back({.telling = telling,
                              .event = event,
                              .id = alert.id,
                              .firing = alert.firing,
                              .address = audience.address,
                              .since_ms = alert.since_ms,
                              .is_flapping = alert.is_flapping(),
                              .is_acknowledged = alert.acknowledged_ms.has_value(),
                              .acknowledged_by = alert.acknowledged_by,
                              .escalate_after_ms = turn.around().rules.escalate_after_ms});
}

// Leases the audience's telling, if one is due. `report` spares a read.
bool tell(AlertRound& round, AlertsTurn& turn, Alert& alert, Audience& audience,
          const AlertReport* report = nullptr) {
  if (!prepare_telling(alert, audience, turn.around())) return false;
  Telling& telling = *audience.telling;
  const std::string_view event = report != nullptr && report->is_firing == telling.is_open
                                     ? report->event
                                     : turn.event_of(alert, telling.is_open);
  if (event.empty()) {
    audience.telling.reset();
  } else {
    telling.retry_ms = turn.now_ms + turn.lease_ms;
    telling.was_refused = false;
    add_to_round(round, turn, alert, audience, telling, event);
  }
  return true;
}

void adopt_old(AlertsTurn& turn, Alert& alert, const AlertReport& report) {
  std::vector<OldAlert>& all = turn.head.old_alerts;
  const auto old = std::ranges::find(all, Hash64{hash_of(report.old_key)}, &OldAlert::key);
  if (old == all.end()) return;
  AlertReport last = report;
  last.is_firing = old->is_firing;
  take_report(alert, last, turn.around());
  alert.has_own_ids = old->episode == 0;
  for (Audience& audience : alert.audiences) {
    audience.owed.reset();
    audience.knows_open = old->is_firing;
    audience.told_ms = audience.said_ms = old->noted_ms;
  }
  all.erase(old);
}

ReportIs take_in_report(AlertsTurn& turn, const AlertReport& report) {
  Alert* alert = turn.find(report.id);
  if (alert == nullptr) {
    if (report.event.empty()) return ReportIs::kOld;
    alert = &turn.page_of(report.id).emplace_back(Alert{report.id, turn.head.next_number++});
    adopt_old(turn, *alert, report);
  }
  // After an import, an account may have had this alert's later events, and know their ids.
  const bool was_copied =
      alert->reported_ms > 0 && turn.now_ms - turn.head.restored_ms < kResolvedAlertLifetimeMs;
  const ReportIs outcome = take_report(*alert, report, turn.around());
  if (was_copied && outcome == ReportIs::kChange) alert->has_own_ids = false;
  if (outcome == ReportIs::kOld) return outcome;
  alert->labels = report.labels;
  if (report.is_firing) alert->title = report.title;
  if (!report.event.empty()) turn.put_event(*alert, report.is_firing, report.event);
  review(*alert, turn.around());
  return outcome;
}

void settle_telling(Audience& audience, Millis now_ms, bool has_failed, bool was_refused,
                    bool has_sender) {
  Telling& telling = *audience.telling;
  if (!has_failed && !was_refused) {
    if (!telling.is_repeat) audience.told_ms = now_ms;
    return audience.telling.reset();
  }
  telling.was_refused = was_refused;
  telling.retry_ms = was_refused && has_sender
                         ? kNever
                         : now_ms + back_off_ms(++telling.attempts, hash_of(audience.to.name));
}

}  // namespace

AlertRound round_of_reports(AlertsTurn& turn, const std::vector<AlertReport>& reports) {
  AlertRound round{.has_sender = true};
  for (const AlertReport& report : reports) turn.page_of(report.id);
  if (!turn.store.ok()) return round;
  std::vector<ReportIs> outcomes(reports.size());
  for (std::size_t index = 0; index < reports.size(); ++index)
    outcomes[index] = take_in_report(turn, reports[index]);
  round.firing_pushed_out = static_cast<std::uint32_t>(turn.keep_to_limit());

  for (std::size_t index = 0; index < reports.size(); ++index) {
    const AlertReport& report = reports[index];
    if (report.event.empty()) continue;
    Alert* alert = turn.find(report.id);
    Audience* audience = alert == nullptr ? nullptr : audience_of(*alert, report.to);
    if (audience != nullptr) {
      if (tell(round, turn, *alert, *audience, &report)) continue;
      const std::optional<Telling> repeat = repeat_for(*alert, *audience);
      if (repeat && outcomes[index] == ReportIs::kRepeat && !audience->telling) {
        add_to_round(round, turn, *alert, *audience, *repeat, report.event);
        continue;
      }
    }
    ++(outcomes[index] == ReportIs::kChange ? round.accepted : round.duplicates);
  }
  return round;
}

AlertRound round_of_due(AlertsTurn& turn) {
  AlertRound round;
  std::size_t tellings = 0;
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < kAlertPages; ++index) turn.open_if_due(index);
  if (!turn.store.ok()) return round;
  for (std::size_t index = 0; index < kAlertPages; ++index) {
    if (turn.head.pages[index].due_ms > turn.now_ms) continue;
    for (Alert& alert : turn.page(index)) {
      for (Audience& audience : alert.audiences) {
        if (tellings >= kRoundFullTellings || bytes >= kRoundFullBytes) return round;
        if (!tell(round, turn, alert, audience)) continue;
        ++tellings;
        bytes += alert.event_bytes;
      }
    }
  }
  return round;
}

std::optional<Task> sending(AlertsTurn& turn, Context& context, AlertRound& round) {
  if (!turn.store.ok() || round.parcels.empty()) return std::nullopt;
  const std::vector<Rendered>& renderings = context.input.renderings;
  Task task{.timeout_ms = kRoundTimeoutMs, .failure_event = "alerts-not-recorded"};
  for (std::size_t index = 0; index < round.parcels.size(); ++index) {
    AlertParcel& parcel = round.parcels[index];
    if (index >= renderings.size()) {
      const std::string draft = to_json(AlertDraft{parcel.to, std::move(parcel.wordings)});
      context.renders.push_back({index, kAlertWording, {draft}});
    } else if (const std::optional<Blob>& lines = renderings[index].frozen) {
      const bool is_topic = parcel.to.is_topic;
      task.calls.push_back({is_topic ? "topic" : "account", parcel.to.name,
                            is_topic ? "publish" : "ingest", "",
                            context.frame.add(context.blob(*lines))});
    } else {
      turn.store.fail({Fault::Code::kDamaged, renderings[index].error});
    }
  }
  if (task.calls.size() < round.parcels.size()) return std::nullopt;
  task.onward = message_of("settle", round);
  return task;
}

void settle_round(AlertsTurn& turn, const Context& context, AlertRound& round) {
  for (std::size_t place = 0; place < context.input.results.size(); ++place) {
    const EffectResult& result = context.input.results[place];
    if (result.index >= round.parcels.size()) continue;
    AlertParcel& parcel = round.parcels[result.index];
    parcel.reply = context.blob(result.reply);
    const auto [refused, failure] = context.answer<Refused>(place);
    for (std::uint32_t line = 0; line < std::min(parcel.ids.size(), parcel.marks.size()); ++line) {
      Alert* alert = parcel.marks[line] == Hash64{} ? nullptr : turn.find(parcel.ids[line]);
      if (alert == nullptr) continue;
      const bool was_refused = std::ranges::find(refused.indexes, line) != refused.indexes.end();
      for (Audience& audience : alert->audiences) {
        // It may answer an attempt that a later one has overtaken.
        if (audience.telling && audience.telling->mark == parcel.marks[line] &&
            audience.to == parcel.to)
          settle_telling(audience, turn.now_ms, failure.has_value(), was_refused, round.has_sender);
      }
    }
  }
}

}  // namespace sumbucket
