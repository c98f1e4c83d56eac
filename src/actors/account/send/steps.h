#pragma once

#include "actors/account/send/send.h"
#include "actors/turn/context.h"

// The messages of a send: ask the hold and the address, ask the pacer, deliver, settle. It begins
// at a wake-up, or as soon as an event that is due at once has been committed.
namespace sumbucket {

void on_wake(Turn& turn, Context& context, Nothing& args);
// Begins a send if one is due, or else tells the index what is waiting.
void follow_intake(Turn& turn, Context& context);

void hear_address(Turn& turn, Context& context, Sending& send);
void hear_pacer(Turn& turn, Context& context, Sending& send);
void read_on(Turn& turn, Context& context, Sending& send);
void on_renew(Turn& turn, Context& context, Sending& send);
void on_settle(Turn& turn, Context& context, Sending& send);

// An account that meets the hold tells the index, and sleeps until a release wakes it. The release
// may have passed the index before the report did, so the hold is then read once more.
void hear_listed(Turn& turn, Context& context, Nothing& args);
void hear_hold(Turn& turn, Context& context, Nothing& args);
void resume(Turn& turn, Context& context, Nothing& args);

// The first time, asks the email address for its standing, and has the operation run again with the
// answer. True once that has been taken.
bool has_asked_address(Turn& turn, Context& context);

// One message at once, outside the buckets, the pacing and the counters.
Outcome on_test(Turn& turn, Context& context, std::string& name);
Outcome on_tested(Turn& turn, Context& context, Nothing& args);

}  // namespace sumbucket
