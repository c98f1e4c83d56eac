#include "convert.h"

#include <unordered_map>

namespace sumbucket::js {

const val& Name::js() const {
  static std::unordered_map<const char*, val> strings;
  const auto [entry, is_new] = strings.try_emplace(text_);
  if (is_new) entry->second = val(text_);
  return entry->second;
}

val get(const val& owner, Name name) { return owner[name.js()]; }

val object(std::initializer_list<Property> properties) {
  val result = val::object();
  for (const Property& property : properties) result.set(property.name.js(), property.value.js);
  return result;
}

val bytes(std::string_view data) {
  const auto* start = reinterpret_cast<const std::uint8_t*>(data.data());
  return val(emscripten::typed_memory_view(data.size(), start)).call<val>("slice");
}

val instant(Millis at_ms) { return at_ms == kNever ? val::null() : Value(at_ms).js; }

val optional_text(std::string_view text) { return text.empty() ? val::null() : Value(text).js; }

val optional_number(const std::optional<std::uint64_t>& number) {
  return number ? Value(*number).js : val::null();
}

std::string text_from(const val& text) { return text.isString() ? text.as<std::string>() : ""; }

std::vector<std::string> texts_from(const val& texts) {
  return texts.isUndefined() ? std::vector<std::string>() : vector_from(texts, text_from);
}

val to_js(const Fault& fault) {
  return object({{"code", name_of(fault.code)},
                 {"message", fault.message},
                 {"field", optional_text(fault.field)}});
}

val copy_out(const std::vector<double>& numbers) {
  return val(emscripten::typed_memory_view(numbers.size(), numbers.data())).call<val>("slice");
}

Zone zone_from(const val& offsets) {
  return Zone(vector_from(offsets, [](const val& offset) {
    return ZoneOffset{integer<Millis>(offset["fromMs"]), integer<Millis>(offset["offsetMs"])};
  }));
}

void read_change(const val& settings, std::string_view name, PolicyChanges& changes) {
  const val value = settings[std::string(name).c_str()];
  if (value.isUndefined()) return;
  changes.push_back(
      {std::string(name), value.isNull() ? std::optional<double>() : value.as<double>()});
}

PolicyChanges policy_changes_from(const val& settings) {
  PolicyChanges changes;
  for (const PolicySetting& setting : kPolicySettings) read_change(settings, setting.name, changes);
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
