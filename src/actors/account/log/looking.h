#pragma once

#include "actors/account/turn.h"

// Looking through a storm's events for a new kind, which hurries its recap. See recap/news.h.
namespace sumbucket {

// Call before a request's events join the lane.
void plan_look(const Turn& turn, Lane& lane, const Policy& policy, bool has_new_type);

// Only a bucket that is waiting is worth a look.
Millis next_look_ms(Turn& turn);

// One page of one lane a turn.
void look_for_news(Turn& turn);

}  // namespace sumbucket
