#pragma once

#include "actors/account/turn.h"

// Deleting what has had its time, so that an idle account ends up costing nothing.
namespace sumbucket {

bool is_past_retention(const Turn& turn, const Email& email);

// After each attempt at a destination other than email. Once that has failed for all of
// `retention`, a message expires when its newest event is as old.
void follow_outage(Turn& turn, std::uint32_t slot, std::uint64_t number);

Millis next_tidy_ms(const Turn& turn);

// Does a bounded amount of work; if more is left, `next_tidy_ms` stays in the past.
void tidy(Turn& turn);

}  // namespace sumbucket
