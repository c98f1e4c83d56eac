#include <algorithm>

#include "actors/account/send/telling.h"

namespace sumbucket {
namespace {

constexpr Millis kReportEveryMs = kMinuteMs;

bool has_news(const Turn& turn) {
  const Head& head = turn.head;
  return (!turn.exists && !head.reported_ms) || head.reported_events != head.accepted ||
         head.reported_pending != pending_events(head);
}

}  // namespace

bool may_report_now(const Turn& turn) {
  const std::optional<Millis>& last_ms = turn.head.reported_ms;
  return has_news(turn) && (!last_ms || turn.now_ms - *last_ms >= kReportEveryMs);
}

void report_trouble_again(Turn& turn) {
  Head& head = turn.head;
  const bool keeps_emails = head.oldest_settled_ms != kNever;
  for (std::uint32_t slot = 0; slot < head.destinations.size(); ++slot) {
    if (pending_events(head, reader_bit(slot)) > 0 ||
        (keeps_emails && head.destinations[slot].counters.failed > 0))
      head.timers.set(Job::kReport,
                      std::min(head.timers.at_ms(Job::kReport), turn.now_ms + kReportEveryMs));
  }
}

Report make_report(Turn& turn) {
  Head& head = turn.head;
  Report report{.summary = {head.email().address, head.accepted, pending_events(head)},
                .since_last = {.events = head.accepted - head.reported_events}};
  report.summary.tenant = head.tenant;
  report.summary.has_others = head.has_several_destinations();
  const Millis held_until_ms = head.waits.until_ms(Reason::kHold);
  // Even with nothing pending, since the next event would wait for its next look.
  report.summary.is_held =
      held_until_ms > turn.now_ms || (held_until_ms > 0 && report.summary.pending > 0);
  for (std::uint32_t slot = 0; slot < head.destinations.size(); ++slot) {
    if (!head.destinations[slot].is_reachable() && pending_events(head, reader_bit(slot)) > 0) {
      report.summary.is_unreachable = true;
      if (head.destinations[slot].is_stopped) report.summary.is_stopped = true;
    }
    report.summary.failed += head.destinations[slot].counters.failed;
    report.summary.emails += head.destinations[slot].counters.emails;
  }
  for (const OutboxEntry& entry : head.outbox) {
    if (!entry.error.empty() && head.destinations[head.slot_of(entry)].is_reachable())
      report.summary.error = entry.error;
  }
  head.reported_events = head.accepted;
  head.reported_pending = report.summary.pending;
  head.timers.set(Job::kReport, kNever);
  head.reported_ms = turn.now_ms;
  return report;
}

Task reporting(const Context& context, std::optional<Report> report) {
  const std::string& account = context.input.name;
  // In order, so that an older report does not overwrite a newer, or list an erased account.
  return {.calls = {{.actor_class = "index",
                     .name = account,
                     .operation = "report",
                     .payload = to_json(AccountNews{account, std::move(report)}),
                     .is_name_derived = true,
                     .is_ordered = true}},
          .failure_event = "index-not-updated"};
}

void send_report(Turn& turn, Context& context) {
  context.start(reporting(context, make_report(turn)));
}

Millis next_report_ms(Turn& turn) {
  return std::min(turn.head.timers.at_ms(Job::kReport),
                  has_news(turn) ? turn.now_ms + kReportEveryMs : kNever);
}

}  // namespace sumbucket
