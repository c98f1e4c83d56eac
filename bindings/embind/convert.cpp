#include "convert.h"

namespace sumbucket::js {

val object(std::initializer_list<Property> properties) {
  val result = val::object();
  for (const Property& property : properties) result.set(property.name, property.value.js);
  return result;
}

val bytes(std::string_view data) {
  const auto* start = reinterpret_cast<const std::uint8_t*>(data.data());
  return val(emscripten::typed_memory_view(data.size(), start)).call<val>("slice");
}

val instant(Millis at_ms) { return at_ms == kNever ? val::null() : Value(at_ms).js; }

val optional_text(std::string_view text) { return text.empty() ? val::null() : Value(text).js; }

val to_js(const Fault& fault) {
  return object({{"code", name_of(fault.code)},
                 {"message", fault.message},
                 {"field", optional_text(fault.field)}});
}

PolicyChanges policy_changes_from(const val& settings) {
  PolicyChanges changes;
  for (const PolicySetting& setting : kPolicySettings) {
    std::string name(setting.name);
    const val value = settings[name.c_str()];
    if (value.isUndefined()) continue;
    changes.push_back(
        {std::move(name), value.isNull() ? std::optional<double>() : value.as<double>()});
  }
  return changes;
}

Policy policy_from(const val& settings) { return changed(Policy{}, policy_changes_from(settings)); }

val to_js(const Policy& policy) {
  val result = val::object();
  for (const PolicySetting& setting : kPolicySettings) {
    result.set(std::string(setting.name), value_of(setting, policy));
  }
  return result;
}

}  // namespace sumbucket::js
