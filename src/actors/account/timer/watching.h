#pragma once

#include "actors/account/turn.h"
#include "actors/turn/context.h"

// Notices the events that have stopped coming, and says when they come again.
namespace sumbucket {

// For a rule that is set or removed. Setting the same `when` again leaves its clock running.
void set_watch(Turn& turn, const Rule& rule);
bool is_overdue(Turn& turn, const Rule& rule);

// For each accepted event, muted or not. `turn.watches()` must have been read.
void note_arrival(Turn& turn, std::string_view type);

Millis next_watch_ms(Turn& turn);
void raise_watches(Turn& turn, const Context& context);

}  // namespace sumbucket
