#pragma once

#include <optional>
#include <string>

#include "ledger/rule.h"

namespace sumbucket {

// The clock of a rule with `silentFor`. The rules themselves are read only when one is due.
struct Watch {
  std::string rule;
  Absence absence;
  Millis last_ms = 0;                // When its type last came, or else when the rule was set.
  std::optional<Millis> stopped_ms;  // `last_ms` as it was raised, until its end is told.
  std::optional<Millis> resumed_ms;
  bool is_silenced = false;  // Its news waits for a silence to end.

  Millis overdue_ms() const { return last_ms + absence.span_ms; }
  Millis due_ms() const {
    if (is_silenced) return kNever;
    return stopped_ms ? resumed_ms.value_or(kNever) : overdue_ms();
  }

  void fields(auto& field) {
    field(1, rule);
    field(2, absence);
    field(3, last_ms);
    field(4, stopped_ms);
    field(5, resumed_ms);
    field(6, is_silenced);
  }
};

}  // namespace sumbucket
