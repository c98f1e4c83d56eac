// Any steps, well formed or not, over any facts. The stack machine must agree with a recursive
// reading of the same steps, before and after they are stored.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <span>

#include "ledger/event.h"
#include "ledger/rule.h"
#include "ledger/spaces.h"
#include "require.h"
#include "storage/store.h"

namespace sumbucket::fuzz {
namespace {

using Op = ConditionStep::Op;

constexpr std::array<const char*, 4> kKeys{"a", "b", "quote\"", "back\\slash"};
constexpr std::array<const char*, 6> kValues{"0", "1", "-2.5", "1e+21", "\"1\"", "null"};

// The host writes JSON, which has no tab or line feed.
std::string value_from(FuzzedDataProvider& data) {
  if (data.ConsumeBool()) return data.PickValueInArray(kValues);
  std::string value = data.ConsumeRandomLengthString(600);
  std::erase_if(value, [](char c) { return c == '\t' || c == '\n'; });
  return value;
}

Truth compare(const ConditionStep& step, const Fact* fact) {
  const auto truth = [](bool holds) { return holds ? Truth::kTrue : Truth::kFalse; };
  const auto is_number = [](const std::string& json) {
    return json[0] == '-' || std::isdigit(static_cast<unsigned char>(json[0])) != 0;
  };
  if (fact == nullptr) return Truth::kUnknown;
  if (step.op <= Op::kNotEqual)
    return truth((fact->value == step.value) == (step.op == Op::kEqual));
  if (!is_number(fact->value) || !is_number(step.value)) return Truth::kUnknown;
  const double left = std::strtod(fact->value.c_str(), nullptr);
  const double right = std::strtod(step.value.c_str(), nullptr);
  const std::array holds{left<right, left <= right, left> right, left >= right};
  return truth(holds.at(static_cast<int>(step.op) - static_cast<int>(Op::kLess)));
}

// Takes one whole condition off the end of `steps`. None if there is not one.
std::optional<Truth> take_last(std::span<const ConditionStep>& steps, const FactTable& facts) {
  if (steps.empty()) return std::nullopt;
  const ConditionStep& step = steps.back();
  steps = steps.first(steps.size() - 1);
  if (step.op < Op::kAll) return compare(step, facts.find(step.fact));
  if (step.operands == 0) return std::nullopt;
  std::array<bool, 3> seen{};
  for (std::uint32_t operand = 0; operand < step.operands; ++operand) {
    const std::optional<Truth> truth = take_last(steps, facts);
    if (!truth) return std::nullopt;
    seen.at(static_cast<int>(*truth)) = true;
  }
  const auto [any_false, any_unknown, any_true] = seen;
  if (step.op == Op::kAll && any_false) return Truth::kFalse;
  if (step.op != Op::kAll && any_true) return step.op == Op::kAny ? Truth::kTrue : Truth::kFalse;
  if (any_unknown) return Truth::kUnknown;
  return step.op == Op::kAny ? Truth::kFalse : Truth::kTrue;
}

bool should_hold(std::span<const ConditionStep> steps, const FactTable& facts) {
  return take_last(steps, facts) == Truth::kTrue && steps.empty();
}

void evaluate_any(FuzzedDataProvider& data) {
  Rule given{.name = "r", .event_line = "\t\t\tr\t\t\t\t\t\t\t\t{\"rule\":\"r\"}\n"};
  for (int left = data.ConsumeIntegralInRange(0, 12); left > 0; --left) {
    const auto op = Op{data.ConsumeIntegralInRange<std::uint8_t>(0, 8)};
    given.condition.push_back(
        op < Op::kAll ? ConditionStep{op, data.PickValueInArray(kKeys), value_from(data)}
                      : ConditionStep{.op = op, .operands = data.ConsumeIntegralInRange(0U, 4U)});
  }
  std::vector<Rule> written{given};
  std::vector<Rule> rules;
  const std::string stored = encode(kRulesKey, written);
  require(Store({}).parse(kRulesKey, stored, rules), "stored rules can be read");

  FactTable facts;
  while (data.remaining_bytes() > 0) {
    const bool held = should_hold(given.condition, facts);
    const std::string_view key = data.PickValueInArray(kKeys);
    FactsBefore changed{{key, std::nullopt}};
    if (const Fact* old = facts.find(key)) changed[key] = old->value;
    facts.put({std::string(key), value_from(data), 1, 1});

    const bool holds_now = should_hold(given.condition, facts);
    require(is_true(rules.at(0), facts) == holds_now, "a rule holds as its definition says");
    const std::string lines = evaluate_affected(rules, changed, facts).raised_lines;
    const std::vector<Event> raised = parse_event_lines(lines);
    require(raised.size() == (holds_now && !held ? 1 : 0), "a rule is raised as it turns true");
    require(raised.empty() || raised[0].json.ends_with("}}"), "its event is whole");
  }
}

}  // namespace
}  // namespace sumbucket::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  FuzzedDataProvider data(bytes, size);
  sumbucket::fuzz::evaluate_any(data);
  return 0;
}
