#pragma once

#include "policy/policy_settings.h"

namespace sumbucket {

// What a host needs of a setting to read and print it.
struct ListedSetting {
  PolicySetting setting = kPolicySettings.front();

  void fields(auto& field) {
    field("name", setting.name);
    field("isDuration", setting.is_duration);
    field("words", std::vector<std::string>(setting.words.begin(), setting.words.end()));
    field("default", value_of(setting, Policy{}));
  }
};

}  // namespace sumbucket
