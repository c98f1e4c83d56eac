#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/time.h"
#include "policy/reason.h"

namespace sumbucket {

// A message goes when its last wait has ended, and the status names that one.
struct Wait {
  enum class Scope : std::uint8_t { kAll, kOrdinary, kUrgent };  // The numbers are stored.

  Millis until_ms = 0;
  Reason reason = Reason::kSending;
  Millis since_ms = 0;  // Of a stored one.
  Scope scope = Scope::kAll;

  static Scope scope_of(bool is_urgent) { return is_urgent ? Scope::kUrgent : Scope::kOrdinary; }

  void fields(auto& field) {
    field(1, until_ms);
    field(2, reason);
    field(3, since_ms);
    field(4, scope);
  }
};

inline constexpr Millis kPutOffMs = 10 * kSecondMs;

inline Wait later(const Wait& one, const Wait& other) {
  return other.until_ms > one.until_ms ? other : one;
}

// The stored waits of an account, or of a destination: at most one for each reason and scope.
struct Waits {
  std::vector<Wait> all;

  void set(const Wait& wait) {
    end(wait.reason, wait.scope);
    all.push_back(wait);
  }
  // With kAll, in every scope. False if there was none.
  bool end(Reason reason, Wait::Scope scope = Wait::Scope::kAll) {
    return std::erase_if(all, [&](const Wait& wait) {
             return wait.reason == reason && (scope == Wait::Scope::kAll || wait.scope == scope);
           }) > 0;
  }
  // 0 if there is none. A wait that has passed stays until it is ended.
  Millis until_ms(Reason reason) const {
    const auto found = std::ranges::find(all, reason, &Wait::reason);
    return found == all.end() ? 0 : found->until_ms;
  }
  Wait last(bool is_urgent) const {
    Wait found;
    for (const Wait& wait : all) {
      if (wait.scope != Wait::scope_of(!is_urgent)) found = later(found, wait);
    }
    return found;
  }
  // If the clock stepped back, each wait keeps its length.
  void follow_clock(Millis now_ms) {
    for (Wait& wait : all) {
      if (wait.since_ms > now_ms) wait.until_ms -= std::exchange(wait.since_ms, now_ms) - now_ms;
    }
  }
};

}  // namespace sumbucket
