#pragma once

#include "actors/account/turn.h"

// Deleting what has had its time, so that an idle account ends up costing nothing.
namespace sumbucket {

bool is_past_retention(const Turn& turn, const Email& email);

// After a failed attempt at a URL. Once that has failed for all of `retention`, a message expires
// when its newest event is as old.
void follow_outage(Turn& turn, const OutboxEntry& entry);

Millis next_tidy_ms(Turn& turn);
void tidy(Turn& turn);

}  // namespace sumbucket
