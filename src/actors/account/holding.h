#pragma once

#include "actors/account/turn.h"
#include "actors/control/hold.h"
#include "actors/turn/context.h"

// An account that has met the hold. It tells the index, and sleeps until a release wakes it.
namespace sumbucket {

inline Call asking_hold() { return {"control", "all", "hold", "null"}; }

void wait_for_release(Turn& turn, Context& context, const Hold& hold);
void report_held(Turn& turn, Context& context);

// A release may have passed the index before the report did, so the hold is then read once more.
void hear_listed(Turn& turn, Context& context, Nothing& args);
void hear_hold(Turn& turn, Context& context, Nothing& args);

void resume(Turn& turn, Context& context, Nothing& args);

}  // namespace sumbucket
