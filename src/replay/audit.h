#pragma once

#include <cstdint>
#include <span>

#include "policy/pace.h"
#include "policy/policy.h"
#include "replay/replay.h"

namespace sumbucket {

// Events for which a promise was broken. All are 0 unless the core has a bug.
struct Breaches {
  // In no email, or counted by an email that went before they arrived.
  std::uint64_t unaccounted = 0;
  // First, or after kQuietMs of silence, yet waited longer than `min_wait_ms`.
  std::uint64_t late_after_quiet = 0;
  std::uint64_t over_max_wait = 0;

  void fields(auto& field) {
    field("unaccounted", unaccounted);
    field("heldAfterQuiet", late_after_quiet);
    field("overMaxWait", over_max_wait);
  }
};

// Adds one account's breaches. It goes by the emails' times and counts, as a recipient would, and
// excuses only repeats and what a budget delayed.
void audit(std::span<const Arrival> arrivals, std::span<const Send> sends, const Policy& policy,
           Breaches& breaches);

}  // namespace sumbucket
