#include "replay/trace.h"

#include <algorithm>

#include "policy/stream.h"

namespace sumbucket {

Trace::Trace(std::span<const Event> events) : event_count_(events.size()) {
  // A counting sort by account keeps this linear for a file that is already in time order.
  std::vector<std::size_t> cursors;
  for (const Event& event : events) {
    if (event.account >= cursors.size()) cursors.resize(std::size_t{event.account} + 1);
    ++cursors[event.account];
  }
  std::size_t total = 0;
  for (std::size_t& cursor : cursors) {
    const std::size_t count = cursor;
    cursor = total;
    total += count;
  }
  arrivals_.resize(events.size());
  for (const Event& event : events) {
    arrivals_[cursors[event.account]++] = {event.at_ms, 1, event.type_hash, event.found_after_ms,
                                           event.finding};
  }

  const auto earlier = [](const Arrival& a, const Arrival& b) { return a.at_ms < b.at_ms; };
  std::size_t begin = 0;
  std::size_t kept = 0;
  account_ends_.reserve(cursors.size());
  for (const std::size_t end : cursors) {
    const std::span<Arrival> own = std::span(arrivals_).subspan(begin, end - begin);
    if (!std::is_sorted(own.begin(), own.end(), earlier))
      std::sort(own.begin(), own.end(), earlier);
    const std::size_t first_kept = kept;
    for (const Arrival next : own) {
      if (kept > first_kept && arrivals_[kept - 1].at_ms == next.at_ms) {
        Arrival& joined = arrivals_[kept - 1];
        join(joined, next.type_hash);
        joined.found_after_ms = std::max(joined.found_after_ms, next.found_after_ms);
        joined.finding = joined.finding | next.finding;
      } else {
        arrivals_[kept++] = next;
      }
    }
    account_ends_.push_back(kept);
    begin = end;
  }
  arrivals_.resize(kept);
}

}  // namespace sumbucket
