#include "capacity/sizing.h"

#include <algorithm>
#include <cmath>

namespace sumbucket::capacity {
namespace {

// So that 500/s x 0.1 s is 50 threads, however the product was rounded.
constexpr double kRoundingError = 1e-9;
// Past this, headroom for waiting is under 0.1%, and slow to work out.
constexpr double kMostQueuedThreads = 1e7;

// Erlang B by its recurrence, a thread at a time. The recurrence forgets where it began, so it
// begins ten standard deviations below the load, and takes time as the load's square root.
class ErlangWalk {
 public:
  explicit ErlangWalk(double busy_threads)
      : busy_(busy_threads),
        threads_(std::max(0.0, std::floor(busy_ - 10 * std::sqrt(busy_)))),
        blocking_(threads_ == 0 ? 1 : 1 - threads_ / busy_) {}

  double threads() const { return threads_; }
  void add_thread() {
    threads_ += 1;
    blocking_ = busy_ * blocking_ / (threads_ + busy_ * blocking_);
  }
  double chance_of_waiting() const {
    return threads_ <= busy_ ? 1 : threads_ * blocking_ / (threads_ - busy_ * (1 - blocking_));
  }

 private:
  double busy_;
  double threads_;
  double blocking_;
};

}  // namespace

double chance_of_waiting(double busy_threads, double threads) {
  ErlangWalk walk(busy_threads);
  while (walk.threads() < threads) walk.add_thread();
  return walk.chance_of_waiting();
}

double threads_needed(const Demand& demand, const Sizing& sizing) {
  const double busy = demand.busy_threads();
  if (!sizing.wait || busy <= 0 || busy > kMostQueuedThreads) return busy;
  const double patience = sizing.wait->wait_seconds / demand.service_seconds;
  for (ErlangWalk walk(busy);; walk.add_thread()) {
    if (walk.threads() <= busy) continue;
    const double late = walk.chance_of_waiting() * std::exp((busy - walk.threads()) * patience);
    if (late <= 1 - sizing.wait->share) return walk.threads();
  }
}

int whole_servers(double servers) {
  const double whole = std::ceil(servers * (1 - kRoundingError));
  return whole >= kMaxServers ? kMaxServers : whole > 1 ? static_cast<int>(whole) : 1;
}

int servers_needed(const Demand& demand, const Sizing& sizing) {
  return whole_servers(threads_needed(demand, sizing) / sizing.threads);
}

int within_bounds(int servers, const Sizing& sizing) {
  return std::min(std::max(servers, sizing.floor), sizing.ceiling);
}

}  // namespace sumbucket::capacity
