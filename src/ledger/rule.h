#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"
#include "ledger/condition.h"
#include "ledger/fact_table.h"

namespace sumbucket {

inline constexpr std::size_t kMaxRules = 1000;
inline constexpr std::size_t kMaxRuleBytes = 900'000;  // All of an account's: they share a record.

// No event of a type for a while.
struct Absence {
  std::string type;  // It may have `*`.
  Millis span_ms = 0;

  bool operator==(const Absence&) const = default;

  void fields(auto& field) {
    field(1, "type", type);
    field(2, "spanMs", span_ms);
  }
};

struct Rule {
  std::string name;
  Condition condition;
  std::string definition;    // As the user gave it; opaque.
  std::string event_line;    // The event it raises, in the form of ledger/event.h, JSON last.
  Absence absence;           // In place of a condition.
  std::string resumed_line;  // Raised when an absence ends.

  bool is_of_absence() const { return absence.span_ms > 0; }
  std::size_t text_bytes() const {
    std::size_t bytes = name.size() + definition.size() + event_line.size() + absence.type.size() +
                        resumed_line.size();
    for (const ConditionStep& step : condition) bytes += step.fact.size() + step.value.size();
    return bytes;
  }

  void fields(auto& field) {
    field(1, "name", name);
    field(2, "steps", condition);
    field(3, "definition", defaulted(definition));
    field(4, "eventLine", defaulted(event_line));
    field(5, "absence", defaulted(absence));
    field(6, "resumedLine", defaulted(resumed_line));
  }
};

bool is_true(const Rule& rule, const FactTable& facts);

// The rule's event, with the present values of its first facts added to the JSON, as `facts`.
std::string raised_line(const Rule& rule, const FactTable& facts);

struct Evaluation {
  std::uint32_t evaluated = 0;
  std::string raised_lines;
};

// Evaluates, once, each rule that mentions a changed fact, and raises those that turned true.
Evaluation evaluate_affected(const std::vector<Rule>& rules, const FactsBefore& changed,
                             const FactTable& facts);

}  // namespace sumbucket
