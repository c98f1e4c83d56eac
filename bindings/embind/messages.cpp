#include "messages.h"

namespace sumbucket::js {

Outcome outcome_from(const val& outcome) {
  return {integer<std::uint64_t>(outcome["number"]),
          integer<std::uint32_t>(outcome["attempt"]),
          named<Outcome::Kind>(Outcome::kKindNames, outcome["kind"]),
          text_from(outcome["text"]),
          integer<Millis>(outcome["retryAfterMs"]),
          integer<Millis>(outcome["tookMs"])};
}

val to_js(const Ticket& ticket) {
  return object({{"rank", static_cast<int>(ticket.rank)},
                 {"atMs", ticket.at_ms},
                 {"givenMs", ticket.given_ms}});
}

Ticket ticket_from(const val& ticket) {
  return {Ticket::Rank{integer<std::uint8_t>(ticket["rank"])}, integer<Millis>(ticket["atMs"]),
          integer<Millis>(ticket["givenMs"])};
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
  const val summary = report["summary"];
  const val usage = report["sinceLast"];
  const auto count = integer<std::uint64_t>;
  return {{text_from(summary["email"]), count(summary["accepted"]), count(summary["pending"]),
           count(summary["failed"]), count(summary["emails"]), text_from(summary["error"])},
          {count(usage["events"]), count(usage["emails"]), integer<Millis>(usage["sendingMs"])}};
}

}  // namespace sumbucket::js
