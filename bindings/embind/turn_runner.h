#pragma once

#include <functional>

#include "account/turn.h"
#include "convert.h"

namespace sumbucket::js {

enum class Access : std::uint8_t { kRead, kWrite };

// Runs `operation` on the turn that `input` describes (TurnInput in js/core/account.ts).
// Returns `{needs}`, `{fault}`, or `{value}` with, for a write, `commit`.
val run_turn(const val& input, Access access, const std::function<val(Turn&)>& operation);

}  // namespace sumbucket::js
