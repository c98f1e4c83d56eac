#include "ledger/condition.h"

#include <algorithm>
#include <cstdlib>

namespace sumbucket {
namespace {

using Op = ConditionStep::Op;

std::optional<double> number_in(std::string_view json) {
  if (json.empty() || (json[0] != '-' && (json[0] < '0' || json[0] > '9'))) return std::nullopt;
  // Emscripten's library has no from_chars for double.
  return std::strtod(std::string(json).c_str(), nullptr);
}

Truth truth_of(bool is_met) { return is_met ? Truth::kTrue : Truth::kFalse; }

Truth opposite(Truth truth) {
  return truth == Truth::kUnknown ? truth : truth_of(truth == Truth::kFalse);
}

Truth compare(const ConditionStep& step, std::optional<std::string_view> value) {
  if (!value) return Truth::kUnknown;
  if (step.op == Op::kEqual) return truth_of(*value == step.value);
  if (step.op == Op::kNotEqual) return truth_of(*value != step.value);
  const std::optional<double> left = number_in(*value);
  const std::optional<double> right = number_in(step.value);
  if (!left || !right) return Truth::kUnknown;
  if (step.op == Op::kLess) return truth_of(*left < *right);
  if (step.op == Op::kAtMost) return truth_of(*left <= *right);
  return truth_of(step.op == Op::kGreater ? *left > *right : *left >= *right);
}

}  // namespace

BeforeAndAfter<Truth> evaluate(const Condition& condition, const FactLookup& lookup) {
  constexpr BeforeAndAfter<Truth> kMalformed{Truth::kUnknown, Truth::kUnknown};
  std::vector<BeforeAndAfter<Truth>> stack;
  for (const ConditionStep& step : condition) {
    if (step.op < Op::kAll) {
      const auto [before, after] = lookup(step.fact);
      stack.push_back({compare(step, before), compare(step, after)});
      continue;
    }
    if (step.operands == 0 || step.operands > stack.size()) return kMalformed;
    const auto combine = [&](Truth a, Truth b) {
      return step.op == Op::kAll ? std::min(a, b) : std::max(a, b);
    };
    for (std::uint32_t i = 1; i < step.operands; ++i) {
      const auto [before, after] = stack.back();
      stack.pop_back();
      stack.back() = {combine(stack.back().before, before), combine(stack.back().after, after)};
    }
    if (step.op == Op::kNot)
      stack.back() = {opposite(stack.back().before), opposite(stack.back().after)};
  }
  return stack.size() == 1 ? stack.back() : kMalformed;
}

}  // namespace sumbucket
