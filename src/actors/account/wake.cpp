#include "actors/account/wake.h"

#include "actors/account/looking.h"
#include "actors/account/release.h"
#include "actors/account/reporting.h"
#include "actors/account/retention.h"
#include "actors/account/sending.h"
#include "actors/account/sweep.h"

namespace sumbucket {
namespace {

ClaimResult claim_as_cleared(Turn& turn, const Clearance& clearance,
                             std::span<const Rendering> renderings) {
  if (!turn.is_paced(clearance.slot)) return claim_due_emails(turn, renderings, clearance.slot);
  Destination& destination = turn.head.destination(clearance.slot);
  if (const std::optional<Ticket>& ticket = clearance.ticket) {
    destination.ticket_for(ticket->rank == Ticket::Rank::kUrgent) = *ticket;
    return {};
  }
  const bool for_urgent = is_urgent(turn.head.lanes[next_send(turn, clearance.slot).lane]);
  ClaimResult result = claim_one_email(turn, renderings, clearance.slot, clearance.provider);
  destination.ticket_for(for_urgent) = {};
  return result;
}

}  // namespace

std::optional<SendRequest> send_request(const Turn& turn, std::optional<std::uint32_t> slot) {
  const NextSend next = next_send(turn, slot);
  if (next.at_ms > turn.now_ms || has_sweeping_to_do(turn)) return std::nullopt;
  const Lane& lane = turn.head.lanes[next.lane];
  const Destination& destination = turn.head.destination(lane.slot);
  if (destination.standing != Standing::kSubscribed || !may_start_send(turn, lane))
    return std::nullopt;
  Ask ask{.rank = is_urgent(lane) ? Ticket::Rank::kUrgent : destination.ticket.rank,
          .sends_per_second = destination.endpoint.sends_per_second};
  if (const std::optional<std::size_t> index = first_due_entry(turn, next.lane)) {
    const OutboxEntry& entry = turn.head.outbox[*index];
    ask.provider = pinned_provider(entry);
    ask.declined_by = declining_provider(entry);
    ask.gives_way = has_failed_alone(entry) && !is_urgent(lane);
  }
  return SendRequest{destination.address, ask, lane.slot};
}

WakeResult wake(Turn& turn, const std::optional<Clearance>& clearance,
                std::span<const Rendering> renderings) {
  WakeResult result;
  if (has_sweeping_to_do(turn)) {
    sweep(turn);
    return result;
  }
  const std::optional<SendRequest> request =
      clearance ? send_request(turn, clearance->slot) : std::nullopt;
  const bool is_cleared = request && clearance->verdict.address == request->address;
  if (is_cleared && request->slot == 0) turn.head.standing = clearance->verdict.standing;
  if (is_cleared && turn.head.destination(request->slot).standing == Standing::kSubscribed) {
    result = {claim_as_cleared(turn, *clearance, renderings)};
  } else {
    withhold_pending(turn);
    // Tidying would not see the emails that this turn has settled.
    if (!turn.store.writes().puts.empty()) return result;
  }
  if (!result.drafts.empty() || !turn.store.ok()) return result;
  look_for_news(turn);
  if (!turn.store.ok()) return result;
  tidy(turn);
  if (turn.head.report_due_ms <= turn.now_ms) result.report = make_report(turn);
  return result;
}

std::optional<Report> finish_attempt(Turn& turn, Hash64 incarnation, const Outcome& outcome) {
  // An account that was erased meanwhile numbers its emails from 1 again.
  if (incarnation != turn.head.incarnation) return std::nullopt;
  const OutboxEntry* entry = find_entry(turn.head.outbox, outcome.number);
  if (entry == nullptr) return std::nullopt;
  const std::uint32_t slot = turn.head.lanes[entry->lane].slot;
  const bool is_mail = slot == 0;
  settle(turn, outcome);
  if (!is_mail) follow_outage(turn, slot, outcome.number);
  turn.head.served_ms = turn.now_ms;
  turn.head.reopenable.reset();
  Report report = make_report(turn);
  if (is_mail && outcome.result == Outcome::Result::kSent) {
    report.since_last.emails = 1;
    report.since_last.sending_ms = outcome.took_ms;
  }
  return report;
}

}  // namespace sumbucket
