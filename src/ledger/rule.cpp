#include "ledger/rule.h"

#include <algorithm>

namespace sumbucket {
namespace {

// Keeps a rule's event short enough to be listed in a recap as it is.
constexpr std::size_t kShownFactBytes = 500;

FactLookup lookup_in(const FactTable& facts, const FactsBefore& changed) {
  return [&](std::string_view key) -> BeforeAndAfter<std::optional<std::string_view>> {
    const Fact* fact = facts.find(key);
    const auto after =
        fact == nullptr ? std::nullopt : std::optional<std::string_view>(fact->value);
    const auto before = changed.find(key);
    if (before == changed.end()) return {after, after};
    return {before->second, after};
  };
}

// A key has no control characters, so only these two need escaping.
std::string quoted(std::string_view key) {
  std::string json = "\"";
  for (const char character : key) {
    if (character == '"' || character == '\\') json += '\\';
    json += character;
  }
  return json + '"';
}

}  // namespace

bool is_true(const Rule& rule, const FactTable& facts) {
  if (rule.condition.empty()) return false;
  const FactsBefore nothing_changed;
  return evaluate(rule.condition, lookup_in(facts, nothing_changed)).after == Truth::kTrue;
}

std::string raised_line(const Rule& rule, const FactTable& facts) {
  std::string members;
  std::vector<const Fact*> shown;
  for (const ConditionStep& step : rule.condition) {
    const Fact* fact = facts.find(step.fact);
    if (fact == nullptr || std::ranges::find(shown, fact) != shown.end()) continue;
    if (members.size() + fact->bytes() > kShownFactBytes) continue;
    members += (shown.empty() ? "" : ",") + quoted(fact->key) + ":" + fact->value;
    shown.push_back(fact);
  }
  return rule.event_line.substr(0, rule.event_line.rfind('}')) + ",\"facts\":{" + members + "}}\n";
}

Evaluation evaluate_affected(const std::vector<Rule>& rules, const FactsBefore& changed,
                             const FactTable& facts) {
  Evaluation result;
  const FactLookup lookup = lookup_in(facts, changed);
  const auto has_changed = [&](const ConditionStep& step) { return changed.contains(step.fact); };
  for (const Rule& rule : rules) {
    if (!std::ranges::any_of(rule.condition, has_changed)) continue;
    ++result.evaluated;
    const auto [before, after] = evaluate(rule.condition, lookup);
    if (after == Truth::kTrue && before != Truth::kTrue)
      result.raised_lines += raised_line(rule, facts);
  }
  return result;
}

}  // namespace sumbucket
