#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/time.h"
#include "policy/pace.h"

namespace sumbucket {

// Users read a replay's times and waits in seconds.
constexpr double in_seconds(Millis time_ms) { return static_cast<double>(time_ms) / kSecondMs; }

// Recorded traffic, as each account's arrivals in time order. Events of one account with one
// time are one arrival.
class Trace {
 public:
  struct Event {
    Millis at_ms = 0;
    std::uint32_t account = 0;         // Accounts are numbered from 0.
    std::uint32_t type_hash = 0;       // 0 when the event has no type.
    std::uint16_t found_after_ms = 0;  // These two as in Arrival.
    Finding finding;
  };

  Trace() = default;
  // The result does not depend on the order of `events`.
  explicit Trace(std::span<const Event> events);

  std::size_t account_count() const { return account_ends_.size(); }
  std::uint64_t event_count() const { return event_count_; }
  std::span<const Arrival> arrivals(std::size_t account) const {
    const std::size_t begin = account == 0 ? 0 : account_ends_[account - 1];
    return std::span(arrivals_).subspan(begin, account_ends_[account] - begin);
  }

 private:
  std::vector<Arrival> arrivals_;
  std::vector<std::size_t> account_ends_;
  std::uint64_t event_count_ = 0;
};

}  // namespace sumbucket
