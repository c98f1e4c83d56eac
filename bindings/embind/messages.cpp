#include "messages.h"

namespace sumbucket::js {

Outcome outcome_from(const val& outcome) {
  return {integer<std::uint64_t>(get(outcome, "number")),
          integer<std::uint32_t>(get(outcome, "attempt")),
          named<Outcome::Kind>(Outcome::kKindNames, get(outcome, "kind")),
          text_from(get(outcome, "text")),
          integer<Millis>(get(outcome, "retryAfterMs")),
          integer<Millis>(get(outcome, "tookMs"))};
}

val to_js(const Ticket& ticket) {
  return object({{"rank", static_cast<int>(ticket.rank)},
                 {"atMs", ticket.at_ms},
                 {"givenMs", ticket.given_ms}});
}

Ticket ticket_from(const val& ticket) {
  return {Ticket::Rank{integer<std::uint8_t>(get(ticket, "rank"))},
          integer<Millis>(get(ticket, "atMs")), integer<Millis>(get(ticket, "givenMs"))};
}

val to_js(const AccountSummary& summary) {
  return object({{"email", optional_text(summary.address)},
                 {"accepted", summary.accepted},
                 {"pending", summary.pending},
                 {"failed", summary.failed},
                 {"emails", summary.emails},
                 {"error", optional_text(summary.error)}});
}

val to_js(const Usage& usage) {
  return object(
      {{"events", usage.events}, {"emails", usage.emails}, {"sendingMs", usage.sending_ms}});
}

val to_js(const std::optional<Report>& report) {
  if (!report) return val::null();
  return object({{"summary", to_js(report->summary)}, {"sinceLast", to_js(report->since_last)}});
}

Report report_from(const val& report) {
  const val summary = get(report, "summary");
  const val usage = get(report, "sinceLast");
  const auto count = integer<std::uint64_t>;
  return {{text_from(get(summary, "email")), count(get(summary, "accepted")),
           count(get(summary, "pending")), count(get(summary, "failed")),
           count(get(summary, "emails")), text_from(get(summary, "error"))},
          {count(get(usage, "events")), count(get(usage, "emails")),
           integer<Millis>(get(usage, "sendingMs"))}};
}

}  // namespace sumbucket::js
