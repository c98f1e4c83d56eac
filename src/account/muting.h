#pragma once

#include "account/turn.h"

// Taking a type that has just been muted out of all that is pending, frozen mail included.
namespace sumbucket {

// Nothing that is pending now goes until it has been swept.
void start_sweep(Turn& turn);

bool has_sweeping_to_do(const Turn& turn);

// One page a turn. An email that is being sent is swept only if that fails.
void sweep(Turn& turn);

}  // namespace sumbucket
