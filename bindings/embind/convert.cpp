#include "convert.h"

namespace sumbucket::js {

std::string stringify(const val& value) {
  return val::global("JSON").call<std::string>("stringify", value);
}

val parse(const std::string& json) { return val::global("JSON").call<val>("parse", json); }

std::string generated_type(std::string_view name) {
  return "import(\"./messages.js\")." + std::string(name);
}

Numbers copy_out(const std::vector<double>& numbers) {
  const val view(emscripten::typed_memory_view(numbers.size(), numbers.data()));
  return Numbers(view.call<val>("slice"));
}

PolicyChanges policy_changes_from(const PolicyValues& values) {
  PolicyChanges changes;
  for (const PolicySetting& setting : kPolicySettings) {
    const std::string name(setting.name);
    const val value = values[name];
    if (value.isUndefined()) continue;
    changes.push_back({name, value.isNull() ? std::optional<double>() : value.as<double>()});
  }
  return changes;
}

EMSCRIPTEN_BINDINGS(convert) {
  emscripten::register_type<Bytes>("Uint8Array");
  emscripten::register_type<Numbers>("Float64Array");
  emscripten::register_type<PolicyValues>("Record<string, number | null>");
}

}  // namespace sumbucket::js
