#include <emscripten/bind.h>

#include "convert.h"

namespace sumbucket::js {
namespace {

val policy_settings() {
  return array(kPolicySettings, [](const PolicySetting& setting) {
    return object({{"name", setting.name},
                   {"isDuration", setting.is_duration},
                   {"default", value_of(setting, Policy{})}});
  });
}

val check_policy(const val& settings) {
  const std::optional<Fault> fault = check(Policy{}, policy_changes_from(settings));
  return fault ? to_js(*fault) : val::null();
}

}  // namespace

EMSCRIPTEN_BINDINGS(policy) {
  emscripten::function("policySettings", &policy_settings);
  emscripten::function("checkPolicy(settings)", &check_policy);
}

}  // namespace sumbucket::js
