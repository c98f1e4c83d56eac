#pragma once

#include "actors/account/turn.h"
#include "actors/turn/context.h"

namespace sumbucket {

// Sets the timers whose times follow from the account's state.
void plan_timers(Turn& turn);

// Each job does a bounded amount of work. If more is left, its timer stays due.
void run_timers(Turn& turn, Context& context);

}  // namespace sumbucket
