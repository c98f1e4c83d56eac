#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/time.h"
#include "policy/policy.h"

namespace sumbucket {

constexpr bool has_budget(const Policy& policy) {
  return policy.emails_per_hour > 0 || policy.emails_per_day > 0;
}

// When a stream's last emails went. The windows slide, so no hour or day ever has too many.
class Budget {
 public:
  static constexpr std::size_t kLargest = 500;

  // When the next email fits both limits; none if the emails on record fill neither.
  std::optional<Millis> spent_until(const Policy& policy) const;
  // When fewer than `limit` of them will be within `window_ms`. A limit of 0 is none.
  std::optional<Millis> spent_until(std::int64_t limit, Millis window_ms) const;
  std::optional<Millis> last_ms() const;
  // When the last email on record stops counting.
  std::optional<Millis> matters_until() const;

  void spend(Millis now_ms, Millis kept_ms = kDayMs);
  void rewind(Millis step_back_ms);
  // For a step back that came after an email, and that no arrival shows.
  void follow_clock(Millis now_ms);

  void fields(auto& field) { field(1, sends_ms_); }

 private:
  std::vector<Millis> sends_ms_;  // Oldest first.
};

// The default ceiling of 12 emails an hour: when it lets the next one go that is free to wait.
// Unlike a budget it never delays a lone event or passes `maxWait`, so it keeps room for those.
std::optional<Millis> busy_until(const Budget& last_hour, const Policy& policy);

}  // namespace sumbucket
