#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "batching/policy.h"

namespace sumbucket {

// A member of Policy under the name users know it by. One of the two pointers is set.
struct PolicySetting {
  std::string_view name;
  Millis Policy::* duration = nullptr;
  double Policy::* number = nullptr;
  double min = 0;
  double max = 0;
};

inline constexpr auto kPolicySettings = [] {
  constexpr double kLongestMs = 7.0 * kDayMs;
  std::array<PolicySetting, 3 + kTunables.size()> settings{{
      {"emailCost", &Policy::email_cost_ms, nullptr, kSecondMs, kLongestMs},
      {"maxWait", &Policy::max_wait_ms, nullptr, 0, kLongestMs},
      {"minWait", &Policy::min_wait_ms, nullptr, 0, kLongestMs},
  }};
  std::size_t next = 3;
  for (const Tunable& tunable : kTunables) {
    settings[next++] = {tunable.name, nullptr, tunable.member, tunable.min, tunable.max};
  }
  return settings;
}();

// Stored by name, so that a release can add settings without a new format.
struct PolicyChange {
  std::string name;
  std::optional<double> value;  // Milliseconds for a duration. None: back to the default.
};
using PolicyChanges = std::vector<PolicyChange>;

template <class Archive>
void fields(Archive& archive, PolicyChange& change) {
  archive(change.name, change.value);
}

double value_of(const PolicySetting& setting, const Policy& policy);

// `base` with `changes`, which must have passed `check`.
Policy changed(Policy base, const PolicyChanges& changes);

// Names the first setting that is out of range, or at odds with another.
std::optional<Fault> check(const Policy& base, const PolicyChanges& changes);

// `earlier`, overridden by `later`, without the settings that `later` removes.
PolicyChanges merged(PolicyChanges earlier, const PolicyChanges& later);

}  // namespace sumbucket
