#include "policy/policy_settings.h"

#include <algorithm>

namespace sumbucket {
namespace {

const PolicySetting* find_setting(std::string_view name) {
  for (const PolicySetting& setting : kPolicySettings) {
    if (setting.name == name) return &setting;
  }
  return nullptr;
}

// By hand, as formatting a double would add a third to the size of the WebAssembly module.
std::string bound_text(const PolicySetting& setting, double bound) {
  if (setting.is_duration) {
    const auto bound_ms = static_cast<Millis>(bound);
    return bound_ms >= kDayMs ? std::to_string(bound_ms / kDayMs) + "d"
                              : std::to_string(bound_ms / kSecondMs) + "s";
  }
  const auto thousandths = static_cast<std::int64_t>((bound < 0 ? -bound : bound) * 2000 + 1) / 2;
  std::string text = std::to_string(thousandths / 1000) + "." +
                     std::to_string(1000 + thousandths % 1000).substr(1);
  while (text.back() == '0') text.pop_back();
  if (text.back() == '.') text.pop_back();
  return bound < 0 ? "-" + text : text;
}

}  // namespace

double value_of(const PolicySetting& setting, const Policy& policy) {
  return setting.whole != nullptr ? static_cast<double>(policy.*setting.whole)
                                  : policy.*setting.number;
}

PolicyChanges values_of(const Policy& policy) {
  PolicyChanges values;
  for (const PolicySetting& setting : kPolicySettings)
    values.push_back({std::string(setting.name), value_of(setting, policy)});
  return values;
}

Policy changed(Policy base, const PolicyChanges& changes) {
  for (const PolicyChange& change : changes) {
    const PolicySetting* setting = find_setting(change.name);
    if (setting == nullptr || !change.value) continue;
    // A stored value was checked when it was set, but is not checked when it is read.
    const double value =
        *change.value >= setting->min ? std::min(*change.value, setting->max) : setting->min;
    if (setting->whole != nullptr) {
      base.*setting->whole = static_cast<std::int64_t>(value);
    } else {
      base.*setting->number = value;
    }
  }
  return base;
}

std::optional<Fault> check(const Policy& base, const PolicyChanges& changes) {
  for (const PolicyChange& change : changes) {
    const PolicySetting* setting = find_setting(change.name);
    if (setting == nullptr) return Fault{.message = "is not a setting", .field = change.name};
    const bool in_range =
        !change.value || (*change.value >= setting->min && *change.value <= setting->max);
    if (!in_range) {
      return Fault{.message = "must be from " + bound_text(*setting, setting->min) + " to " +
                              bound_text(*setting, setting->max),
                   .field = change.name};
    }
    const double value = change.value.value_or(0);
    if (setting->whole != nullptr &&
        value != static_cast<double>(static_cast<std::int64_t>(value))) {
      return Fault{.message = "must be a whole number", .field = change.name};
    }
  }
  const Policy policy = changed(base, changes);
  if (policy.min_wait_ms > policy.max_wait_ms) {
    return Fault{.message = "must not be longer than maxWait", .field = "minWait"};
  }
  return std::nullopt;
}

PolicyChanges merged(PolicyChanges earlier, const PolicyChanges& later) {
  for (const PolicyChange& change : later) {
    std::erase_if(earlier, [&](const PolicyChange& old) { return old.name == change.name; });
    if (change.value) earlier.push_back(change);
  }
  return earlier;
}

}  // namespace sumbucket
