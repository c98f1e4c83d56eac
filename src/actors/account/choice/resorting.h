#pragma once

#include "actors/account/turn.h"

// A change of mind moves the events in open buckets to the lanes of their new modes, with the times
// at which they came. It is a part of sweeping, so nothing is sent meanwhile.
namespace sumbucket {

void start_resorting(Turn& turn);

// One page of the lane's bucket a turn.
void resort(Turn& turn, std::uint32_t lane_index);

}  // namespace sumbucket
