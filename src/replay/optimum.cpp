#include "replay/optimum.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sumbucket {
namespace {

// For each arrival, where the last email starts in the cheapest plan that ends there.
//
// An email is best sent at its last arrival, so with costs in milliseconds
//   cheapest(last) = email cost + at(last) + min over first of (cheapest(first - 1) - at(first)).
// The allowed `first` form a sliding window, whose minimum a monotonic queue keeps.
std::vector<std::uint32_t> cheapest_starts(const Policy& policy,
                                           std::span<const Arrival> arrivals) {
  struct Start {
    std::uint32_t first;
    Millis key_ms;
  };
  std::vector<std::uint32_t> starts(arrivals.size());
  std::vector<Start> queue;
  std::size_t head = 0;
  Millis cheapest_ms = 0;
  for (std::uint32_t last = 0; last < arrivals.size(); ++last) {
    const Millis at_ms = arrivals[last].at_ms;
    const Start own{last, cheapest_ms - at_ms};
    while (queue.size() > head && queue.back().key_ms >= own.key_ms) queue.pop_back();
    queue.push_back(own);
    while (at_ms - arrivals[queue[head].first].at_ms > policy.max_wait_ms) ++head;
    starts[last] = queue[head].first;
    cheapest_ms = policy.email_cost_ms + at_ms + queue[head].key_ms;

    const bool goes_at_once = last == 0 || at_ms - arrivals[last - 1].at_ms >= kQuietMs;
    if (goes_at_once) {
      queue.clear();
      head = 0;
    }
  }
  return starts;
}

}  // namespace

void cut_optimally(const Policy& policy, std::span<const Arrival> arrivals, Cuts& cuts) {
  const std::vector<std::uint32_t> starts = cheapest_starts(policy, arrivals);
  std::vector<std::uint32_t> ends;
  for (auto end = static_cast<std::uint32_t>(arrivals.size()); end > 0; end = starts[end - 1]) {
    ends.push_back(end);
  }
  cuts.clear();
  for (; !ends.empty(); ends.pop_back()) {
    const std::uint32_t last = ends.back() - 1;
    cuts.add_run({arrivals[starts[last]].at_ms, arrivals[last].at_ms}, ends.back());
  }
}

}  // namespace sumbucket
