#pragma once

#include <cstdint>
#include <optional>

#include "base/time.h"

namespace sumbucket::capacity {

inline constexpr int kMaxServers = 1'000'000;

// Such as "80% of requests start within 20 s".
struct WaitTarget {
  double wait_seconds = 0;
  double share = 0.8;

  void fields(auto& field) {
    field("seconds", wait_seconds);
    field("share", share);
  }
};

// How one process type's load becomes servers.
struct Sizing {
  double threads = 1;  // Of one server.
  std::optional<WaitTarget> wait;
  int floor = 1;
  int ceiling = kMaxServers;
  Millis lead_ms = 0;  // A server is started this long before it is needed.
  double risk = 0.01;  // The share of slots that may fall short.

  void fields(auto& field) {
    field("threads", threads);
    field("wait", wait);
    field("floor", floor);
    field("ceiling", ceiling);
    field("leadMs", lead_ms);
    field("risk", risk);
  }
};

struct Demand {
  double rate = 0;  // Arrivals a second.
  double service_seconds = 0;

  // Little's law. It is true of averages over a span in which the queue does not grow.
  double busy_threads() const { return rate * service_seconds; }
};

// Erlang C: the chance that an arrival finds all of `threads` busy. They share one queue.
double chance_of_waiting(double busy_threads, double threads);

// The busy threads, or with a wait target the fewest whole threads that meet it.
double threads_needed(const Demand& demand, const Sizing& sizing);

// Rounded up, and at least 1.
int whole_servers(double servers);

// Heeds neither the floor nor the ceiling.
int servers_needed(const Demand& demand, const Sizing& sizing);

int within_bounds(int servers, const Sizing& sizing);

}  // namespace sumbucket::capacity
