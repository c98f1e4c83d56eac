#include "actors/alerts/alert.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"

namespace sumbucket {
namespace {

// Two replicas of a sender may give one firing starts that are this far apart.
constexpr Millis kSameStartMs = kMinuteMs;
constexpr std::size_t kMaxAudiences = 8;

// Never 0, and exact in JavaScript.
Hash64 mark_of(std::string_view text, Hash64 seed, Millis at_ms = 0) {
  const std::uint64_t hash =
      hash_of(text, static_cast<std::uint64_t>(seed) + static_cast<std::uint64_t>(at_ms));
  return Hash64{hash >> 11 | 1};
}

// Whether it is of a firing that was over before the latest began.
bool is_late_copy(const Alert& alert, const AlertReport& report) {
  if (!report.started_ms || report.started_ms >= alert.started_ms) return false;
  if (report.is_firing) return report.started_ms <= alert.earlier_start_ms;
  return report.ended_ms && report.ended_ms <= alert.started_ms;
}

void count_change(Alert& alert, Millis now_ms) {
  if (now_ms - alert.changed_ms >= kSteadyMs) alert.changes = 0;
  if (alert.changes++ == 0) alert.unsteady_ms = now_ms;
  alert.changed_ms = now_ms;
}

void begin_firing(Alert& alert, const AlertReport& report, const Circumstances& around) {
  alert.unheeded_ms = around.now_ms;
  if (alert.is_flapping()) return;  // An acknowledgement lasts for as long as that does.
  alert.firing = mark_of(alert.id, around.random);
  alert.since_ms = std::min(around.now_ms,
                            alert.has_own_ids ? report.started_ms.value_or(kNever) : around.now_ms);
  alert.acknowledged_ms.reset();
  alert.acknowledged_by.clear();
  std::erase_if(alert.audiences, [](const Audience& each) {
    return !each.telling && (each.is_escalation || !each.knows_open);
  });
  for (Audience& audience : alert.audiences) {
    if (!audience.is_escalation) audience.owed = AlertNews::kFiring;
  }
}

Millis escalation_ms(const Alert& alert, const AlertRules& rules) {
  const bool is_owed = rules.escalate_after_ms > 0 && alert.is_firing && !alert.acknowledged_ms &&
                       !alert.is_silenced() &&
                       std::ranges::none_of(alert.audiences, &Audience::is_escalation);
  return is_owed ? alert.unheeded_ms + rules.escalate_after_ms : kNever;
}

Millis reminder_ms(const Alert& alert, const Audience& audience, const AlertRules& rules) {
  const bool is_owed = rules.remind_ms > 0 && alert.is_firing && !alert.is_flapping() &&
                       !alert.acknowledged_ms && !alert.is_silenced() && audience.knows_open &&
                       !audience.is_escalation;
  return is_owed ? audience.said_ms + rules.remind_ms : kNever;
}

// A silence keeps back no good news from those who have had the bad.
std::optional<AlertNews> news_for(const Alert& alert, const Audience& audience,
                                  const Circumstances& around) {
  if (!alert.is_open()) {
    if (!audience.knows_open) return audience.owed;
    return audience.knows_flapping ? AlertNews::kSettled : AlertNews::kResolved;
  }
  if (alert.acknowledged_ms && audience.knows_open && !audience.knows_acknowledged)
    return AlertNews::kAcknowledged;
  if (alert.is_silenced()) return std::nullopt;
  if (audience.is_escalation && !audience.knows_open) return audience.owed;
  if (alert.is_flapping())
    return audience.knows_flapping ? std::nullopt : std::optional(AlertNews::kFlapping);
  if (audience.knows_flapping) return AlertNews::kSettled;
  if (!audience.owed && reminder_ms(alert, audience, around.rules) <= around.now_ms)
    return AlertNews::kReminder;
  return audience.owed;
}

// A copy that an import made has the same timers, and must give their events the same ids.
Hash64 mark_for(AlertNews news, const Alert& alert, const Audience& audience, Hash64 random) {
  if (news == AlertNews::kReminder) return mark_of("reminder", alert.firing, audience.said_ms);
  if (news == AlertNews::kEscalated) return mark_of("escalated", alert.firing, alert.unheeded_ms);
  return mark_of(alert.id, random, 1);
}

void begin_telling(AlertNews news, const Alert& alert, Audience& audience,
                   const Circumstances& around) {
  const bool is_plain = news == AlertNews::kFiring || news == AlertNews::kResolved;
  // Flapping calms an alert that is known, and is the first word of one that is not.
  const bool is_calming = news == AlertNews::kFlapping && audience.knows_open;
  audience.telling = {.news = news,
                      .mark = mark_for(news, alert, audience, around.random),
                      .has_own_id = is_plain && alert.has_own_ids,
                      .is_open = alert.is_open(),
                      .may_be_urgent = !alert.is_open() || (!alert.acknowledged_ms && !is_calming),
                      .was_open = audience.knows_open && news != AlertNews::kFiring,
                      .retry_ms = around.now_ms};
  audience.knows_open = alert.is_open();
  audience.knows_acknowledged = alert.acknowledged_ms.has_value();
  if (news == AlertNews::kAcknowledged) return;  // It tells nothing else.
  audience.knows_flapping = alert.is_flapping();
  audience.said_ms = around.now_ms;
  audience.owed.reset();
}

void follow_silences(Alert& alert, const Circumstances& around) {
  const bool was_silenced = alert.is_silenced();
  alert.silenced_until_ms = 0;
  for (const Silence& silence : around.silences) {
    if (silence.covers(alert.id, alert.labels, around.now_ms))
      alert.silenced_until_ms = std::max(alert.silenced_until_ms, silence.until_ms);
  }
  if (!was_silenced || alert.is_silenced() || !alert.is_firing) return;
  alert.unheeded_ms = around.now_ms;
  for (Audience& audience : alert.audiences) {
    if (!audience.is_escalation && !(alert.acknowledged_ms && audience.knows_open))
      audience.owed = AlertNews::kUnsilenced;
  }
}

}  // namespace

Audience* audience_of(Alert& alert, const Addressee& to) {
  for (Audience& audience : alert.audiences) {
    if (!audience.is_escalation && audience.to == to) return &audience;
  }
  return nullptr;
}

ReportIs take_report(Alert& alert, const AlertReport& report, const Circumstances& around) {
  if (is_late_copy(alert, report)) return ReportIs::kOld;
  const bool is_first = alert.reported_ms == 0;
  const bool is_later = is_first || report.started_ms > alert.started_ms;
  // The end of the last firing, or the start of this one, was not reported.
  const bool is_another = is_first || (is_later && alert.started_ms &&
                                       *report.started_ms - *alert.started_ms > kSameStartMs);
  const bool has_flipped = report.is_firing != alert.is_firing;
  const bool is_change = has_flipped || is_another;
  if (!is_change && !report.is_firing) return ReportIs::kOld;

  // A repeat keeps it from lapsing, at one write a day.
  if (is_change || around.now_ms - alert.reported_ms >= kDayMs) alert.reported_ms = around.now_ms;
  if (is_change) {
    if (is_later) alert.earlier_start_ms = alert.started_ms;
    const bool ends_own_start = !report.is_firing && report.started_ms == alert.started_ms;
    alert.has_own_ids = is_later || (ends_own_start && alert.has_own_ids);
    alert.is_firing = report.is_firing;
    alert.hides_end = report.event.empty();
    for (Audience& audience : alert.audiences) audience.owed.reset();
    if (report.is_firing) begin_firing(alert, report, around);
    if (report.is_firing || has_flipped) count_change(alert, around.now_ms);
    if (alert.changes == kFlappingChanges) alert.since_ms = alert.unsteady_ms;
  }
  if (is_later) alert.started_ms = report.started_ms;
  if (report.event.empty()) return ReportIs::kChange;

  Audience* audience = audience_of(alert, report.to);
  const bool is_new_here = audience == nullptr;
  if (is_new_here) {
    if (alert.audiences.size() >= kMaxAudiences) alert.audiences.erase(alert.audiences.begin());
    audience = &alert.audiences.emplace_back(Audience{report.to});
  }
  audience->address = report.address;
  if (is_new_here || (is_change && !has_flipped))
    audience->owed = alert.is_open() ? AlertNews::kFiring : AlertNews::kResolved;
  if (audience->telling && audience->telling->was_refused)
    audience->telling->retry_ms = around.now_ms;
  return is_change ? ReportIs::kChange : ReportIs::kRepeat;
}

void review(Alert& alert, const Circumstances& around) {
  if (alert.is_flapping() && around.now_ms - alert.changed_ms >= kSteadyMs) {
    alert.changes = 0;
    alert.since_ms = alert.changed_ms;
  }
  follow_silences(alert, around);
  for (Audience& audience : alert.audiences) {
    audience.wants_repeat = audience.wants_repeat && repeat_for(alert, audience);
    if (alert.is_open()) continue;
    if (alert.is_silenced() || alert.hides_end || audience.owed != AlertNews::kResolved)
      audience.owed.reset();
    if (alert.hides_end) audience.knows_open = audience.knows_flapping = false;
  }
  const bool is_unheeded = alert.is_firing && !alert.acknowledged_ms && !alert.is_silenced();
  std::erase_if(alert.audiences, [&](const Audience& each) {
    return each.is_escalation && !each.knows_open && !each.telling && !(each.owed && is_unheeded);
  });
  if (escalation_ms(alert, around.rules) <= around.now_ms) {
    alert.audiences.push_back(
        {.to = around.rules.escalate_to, .is_escalation = true, .owed = AlertNews::kEscalated});
  }
}

Millis due_ms(const Alert& alert, const Circumstances& around) {
  // A day late, so that one write clears many.
  Millis due = std::min(alert.lapse_ms() + kDayMs, escalation_ms(alert, around.rules));
  if (alert.is_flapping()) due = std::min(due, alert.changed_ms + kSteadyMs);
  for (const Audience& audience : alert.audiences) {
    const std::optional<Telling>& telling = audience.telling;
    if (telling) due = std::min(due, telling->retry_ms);
    if (telling && !telling->was_refused) continue;
    const bool has_news = news_for(alert, audience, around) || (!telling && audience.wants_repeat);
    due = std::min(due, has_news ? around.now_ms : reminder_ms(alert, audience, around.rules));
  }
  return due;
}

bool prepare_telling(const Alert& alert, Audience& audience, const Circumstances& around) {
  std::optional<Telling>& telling = audience.telling;
  if (!telling || telling->was_refused) {
    if (const std::optional<AlertNews> news = news_for(alert, audience, around))
      begin_telling(*news, alert, audience, around);
  }
  if (!telling && std::exchange(audience.wants_repeat, false)) {
    telling = repeat_for(alert, audience);
    if (telling) telling->mark = mark_of(alert.id, around.random, 1);
  }
  return telling && telling->retry_ms <= around.now_ms;
}

std::optional<Telling> repeat_for(const Alert& alert, const Audience& audience) {
  if (!alert.is_open() || alert.is_silenced() || !audience.knows_open) return std::nullopt;
  return Telling{.news = alert.is_flapping() ? AlertNews::kFlapping : AlertNews::kFiring,
                 .has_own_id = true,
                 .is_open = true,
                 .is_repeat = true,
                 .may_be_urgent = !alert.acknowledged_ms};
}

}  // namespace sumbucket
