#include "actors/account/reporting.h"

#include <algorithm>

namespace sumbucket {

namespace {

std::uint64_t events_taken(const Head& head) { return head.counters.accepted + head.unmailed; }

bool has_news(const Turn& turn) {
  const Head& head = turn.head;
  return (!turn.exists && !head.reported_ms) || head.reported_events != events_taken(head) ||
         head.reported_pending != pending_events(head);
}

}  // namespace

bool may_report_now(const Turn& turn) {
  const std::optional<Millis>& last_ms = turn.head.reported_ms;
  return has_news(turn) && (!last_ms || turn.now_ms - *last_ms >= kReportEveryMs);
}

void schedule_report(Turn& turn) {
  Head& head = turn.head;
  if (has_news(turn))
    head.report_due_ms = std::min(head.report_due_ms, turn.now_ms + kReportEveryMs);
}

void report_trouble_again(Turn& turn) {
  Head& head = turn.head;
  const bool keeps_emails = head.oldest_settled_ms != kNever;
  for (std::uint32_t slot = 0; slot < head.slot_count(); ++slot) {
    if (pending_for(head, slot) > 0 || (keeps_emails && head.destination(slot).counters.failed > 0))
      head.report_due_ms = std::min(head.report_due_ms, turn.now_ms + kReportEveryMs);
  }
}

Report make_report(Turn& turn) {
  Head& head = turn.head;
  Report report{.summary = {head.address, events_taken(head), pending_events(head)},
                .since_last = {.events = events_taken(head) - head.reported_events}};
  report.summary.tenant = head.tenant;
  report.summary.has_others = head.has_others();
  // Even with nothing pending, since the next event would wait for its next look.
  report.summary.is_held =
      head.held_until_ms > turn.now_ms || (head.held_until_ms > 0 && report.summary.pending > 0);
  for (std::uint32_t slot = 0; slot < head.slot_count(); ++slot) {
    if (!head.destination(slot).is_reachable() && pending_for(head, slot) > 0) {
      report.summary.is_unreachable = true;
      if (head.destination(slot).is_stopped) report.summary.is_stopped = true;
    }
    report.summary.failed += head.destination(slot).counters.failed;
    report.summary.emails += head.destination(slot).counters.emails;
  }
  for (const OutboxEntry& entry : head.outbox) {
    if (!entry.error.empty() && head.destination(head.lanes[entry.lane].slot).is_reachable())
      report.summary.error = entry.error;
  }
  head.reported_events = events_taken(head);
  head.reported_pending = report.summary.pending;
  head.report_due_ms = kNever;
  head.reported_ms = turn.now_ms;
  return report;
}

}  // namespace sumbucket
