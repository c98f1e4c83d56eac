#include "account_settings.h"

#include <algorithm>
#include <array>

namespace sumbucket::js {
namespace {

// In the order of Step::Op.
constexpr std::array<std::string_view, 9> kOpNames{"==", "!=",  "<",   "<=", ">",
                                                   ">=", "all", "any", "not"};

Step step_from(const val& step) {
  const auto op = std::ranges::find(kOpNames, text_from(step["op"])) - kOpNames.begin();
  return {static_cast<Step::Op>(op), text_from(step["fact"]), text_from(step["json"]),
          integer<std::uint32_t>(step["operands"])};
}

Rule rule_from(const val& rule) {
  return {text_from(rule["name"]), vector_from(rule["steps"], step_from),
          text_from(rule["definition"]), text_from(rule["eventLine"])};
}

}  // namespace

Override override_from(const val& entry) {
  Override result{text_from(entry["stream"]), policy_changes_from(entry["policy"])};
  const val handling = entry["handling"];
  for (const HandlingSetting& setting : kHandlingSettings)
    read_change(handling, setting.name, result.handling);
  return result;
}

SettingsChange settings_change_from(const val& args) {
  const auto override_change = [](const val& entry) {
    return OverrideChange{override_from(entry), entry["resetPolicy"].isTrue(),
                          entry["resetHandling"].isTrue()};
  };
  SettingsChange change{.overrides = vector_from(args["overrides"], override_change),
                        .rules = vector_from(args["rules"], rule_from)};
  if (!args["address"].isUndefined()) change.address = text_from(args["address"]);
  return change;
}

}  // namespace sumbucket::js
