#pragma once

#include "actors/index/index.h"
#include "actors/turn/context.h"

// Wakes a shard's waiting accounts in waves. Each wave has a wake-up of its own, since on Workers
// that starts the count of calls and their depth afresh.
namespace sumbucket {

// Those that met the hold.
void wake_held(IndexTurn& turn, Context& context, Nothing& args);
// Those with an email that is waiting to be retried.
void wake_retrying(IndexTurn& turn, Context& context, Nothing& args);

void start_waking_wave(IndexTurn& turn, Context& context);
void end_waking_wave(IndexTurn& turn, Context& context, Nothing& args);

}  // namespace sumbucket
