#include "policy/budget.h"

#include <algorithm>

namespace sumbucket {

std::optional<Millis> Budget::spent_until(std::int64_t limit, Millis window_ms) const {
  if (limit <= 0 || static_cast<std::uint64_t>(limit) > sends_ms_.size()) return std::nullopt;
  return sends_ms_[sends_ms_.size() - static_cast<std::size_t>(limit)] + window_ms;
}

std::optional<Millis> Budget::spent_until(const Policy& policy) const {
  return std::max(spent_until(policy.emails_per_hour, kHourMs),
                  spent_until(policy.emails_per_day, kDayMs));
}

std::optional<Millis> Budget::last_ms() const {
  return sends_ms_.empty() ? std::nullopt : std::optional(sends_ms_.back());
}

std::optional<Millis> Budget::matters_until() const {
  return sends_ms_.empty() ? std::nullopt : std::optional(sends_ms_.back() + kDayMs);
}

void Budget::spend(Millis now_ms, Millis kept_ms) {
  std::erase_if(sends_ms_, [&](Millis sent_ms) { return sent_ms + kept_ms <= now_ms; });
  if (sends_ms_.size() >= kLargest) sends_ms_.erase(sends_ms_.begin());
  sends_ms_.push_back(now_ms);
}

void Budget::rewind(Millis step_back_ms) {
  for (Millis& sent_ms : sends_ms_) sent_ms -= step_back_ms;
}

void Budget::follow_clock(Millis now_ms) {
  for (Millis& sent_ms : sends_ms_) sent_ms = std::min(sent_ms, now_ms);
}

std::optional<Millis> busy_until(const Budget& last_hour, const Policy& policy) {
  constexpr Policy kDefault;
  constexpr std::int64_t kCeiling = 12;
  if (policy.emails_per_hour > 0 || policy.max_wait_ms == 0) return std::nullopt;
  // Whoever asks for shorter waits expects more emails.
  const std::int64_t ceiling =
      std::max({kCeiling, kCeiling * kDefault.email_cost_ms / policy.email_cost_ms,
                kCeiling * kDefault.max_wait_ms / policy.max_wait_ms});
  // Of every 12, two in each quarter of an hour to come are kept for the emails that cannot wait.
  std::optional<Millis> until_ms;
  for (std::int64_t quarters = 0; quarters < 4; ++quarters) {
    const std::int64_t limit = ceiling * (kCeiling - 2 * (quarters + 1)) / kCeiling;
    until_ms = std::max(until_ms, last_hour.spent_until(limit, kHourMs - quarters * kHourMs / 4));
  }
  return until_ms;
}

}  // namespace sumbucket
