#include "replay/summary.h"

#include <algorithm>
#include <cstddef>

#include "replay/replay.h"

namespace sumbucket {
namespace {

void count_account(std::span<const Arrival> arrivals, Summary& summary) {
  const bool first = summary.accounts++ == 0;
  if (first || arrivals.front().at_ms < summary.start_ms) summary.start_ms = arrivals.front().at_ms;
  if (first || arrivals.back().at_ms > summary.end_ms) summary.end_ms = arrivals.back().at_ms;
}

void count_email(const Send& send, Summary& summary) {
  const auto index = static_cast<std::size_t>(send.reason);
  if (index >= summary.reasons.size()) summary.reasons.resize(index + 1);
  ReasonTotal& total = summary.reasons[index];
  total.reason = send.reason;
  ++total.emails;
  total.events += send.count;
  summary.largest_email_events = std::max(summary.largest_email_events, send.count);
}

}  // namespace

Summary summarize(const Trace& trace, const Policy& policy) {
  Summary summary{.events = trace.event_count(), .score = score_policy(trace, policy)};
  std::vector<Send> sends;
  for (std::uint32_t account = 0; account < trace.account_count(); ++account) {
    const std::span<const Arrival> arrivals = trace.arrivals(account);
    if (arrivals.empty()) continue;
    count_account(arrivals, summary);
    sends.clear();
    append_sends(trace, account, policy, sends);
    for (const Send& send : sends) count_email(send, summary);
    audit(arrivals, sends, policy, summary.breaches);
  }
  std::erase_if(summary.reasons, [](const ReasonTotal& total) { return total.emails == 0; });
  return summary;
}

}  // namespace sumbucket
