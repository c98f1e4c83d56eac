#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "policy/budget.h"
#include "policy/policy.h"

namespace sumbucket {

// A member of Policy under the name users know it by. One of the two pointers is set.
struct PolicySetting {
  std::string_view name;
  bool is_duration = false;
  std::int64_t Policy::* whole = nullptr;
  double Policy::* number = nullptr;
  double min = 0;
  double max = 0;
  std::span<const std::string_view> words;  // If any, users write its value as one of these.
};

inline constexpr auto kPolicySettings = [] {
  constexpr double kLongestMs = 7.0 * kDayMs;
  std::array<PolicySetting, 8 + kTunables.size()> settings{{
      {"emailCost", true, &Policy::email_cost_ms, nullptr, kSecondMs, kLongestMs},
      {"maxWait", true, &Policy::max_wait_ms, nullptr, 0, kLongestMs},
      {"minWait", true, &Policy::min_wait_ms, nullptr, 0, kLongestMs},
      {"emailsPerHour", false, &Policy::emails_per_hour, nullptr, 0, Budget::kLargest},
      {"emailsPerDay", false, &Policy::emails_per_day, nullptr, 0, Budget::kLargest},
      {"newKindsPerHour", false, &Policy::new_kinds_per_hour, nullptr, 0, 60},
      {"repeats", false, &Policy::repeats_word, nullptr, 0, kRepeatsWords.size() - 1,
       kRepeatsWords},
      {"repeatWait", true, &Policy::repeat_wait_ms, nullptr, 0, kLongestMs},
  }};
  std::size_t next = 8;
  for (const Tunable& tunable : kTunables) {
    settings[next++] = {tunable.name, false, nullptr, tunable.member, tunable.min, tunable.max};
  }
  return settings;
}();

// Stored by name, so that a release can add settings without a new format.
struct PolicyChange {
  std::string name;
  std::optional<double> value;  // Milliseconds for a duration. None: back to the default.

  void fields(auto& field) {
    field(1, name);
    field(2, value);
  }
};
using PolicyChanges = std::vector<PolicyChange>;

double value_of(const PolicySetting& setting, const Policy& policy);

// Every setting.
PolicyChanges values_of(const Policy& policy);

// `base` with `changes`, which must have passed `check`.
Policy changed(Policy base, const PolicyChanges& changes);

// Names the first setting that is out of range, or at odds with another.
std::optional<Fault> check(const Policy& base, const PolicyChanges& changes);

// `earlier`, overridden by `later`, without the settings that `later` removes.
PolicyChanges merged(PolicyChanges earlier, const PolicyChanges& later);

}  // namespace sumbucket
