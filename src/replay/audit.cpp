#include "replay/audit.h"

#include <cstddef>

namespace sumbucket {

void audit(std::span<const Arrival> arrivals, std::span<const Send> sends, const Policy& policy,
           Breaches& breaches) {
  std::size_t next = 0;
  for (const Send& send : sends) {
    std::uint32_t unmatched = send.count;
    for (; next < arrivals.size(); ++next) {
      const Arrival& arrival = arrivals[next];
      if (arrival.count > unmatched || arrival.at_ms > send.at_ms) break;
      unmatched -= arrival.count;

      const bool passed_budget = has_budget(policy) && is_news(send.reason);
      if (send.reason == Reason::kBudget || passed_budget || arrival.finding.is_repeat()) continue;
      const Millis wait_ms = send.at_ms - arrival.at_ms;
      const bool after_quiet = next == 0 || arrival.at_ms - arrivals[next - 1].at_ms >= kQuietMs;
      if (after_quiet && wait_ms > policy.min_wait_ms) breaches.late_after_quiet += arrival.count;
      if (wait_ms > policy.max_wait_ms) breaches.over_max_wait += arrival.count;
    }
    breaches.unaccounted += unmatched;
  }
  for (const Arrival& unsent : arrivals.subspan(next)) breaches.unaccounted += unsent.count;
}

}  // namespace sumbucket
