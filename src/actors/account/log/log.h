#pragma once

#include "actors/account/turn.h"

namespace sumbucket {

// The bound on pending detail, and taking the oldest events off an open bucket: trim.cpp.

struct Detail {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;

  void add(std::uint64_t event_bytes) { *this = {count + 1, bytes + event_bytes}; }
};

// What counts against one destination's bound. Dropping never trims a closed email.
Detail bounded_detail(const Head& head, std::uint32_t slot, bool counts_closed);

// Whether `drop_oldest` has work to do.
bool is_over_bound(const Turn& turn);

// Drops old details from the fullest bucket, keeping their totals. One page a turn.
void drop_oldest(Turn& turn);

// Expires the events that have waited `retention` for an address. One page a turn.
void expire_unaddressed_events(Turn& turn, std::uint32_t lane_index);

// Takes events out of a lane's bucket. With the last of them, its rows are released too.
void withdraw_from_lane(Turn& turn, std::uint32_t lane_index, std::uint64_t count);

// Deleting a log's rows: shared_log.cpp. A lane deletes those that it is done with, unless another
// lane may need them. What that leaves of a shared log goes once the slowest lane is past it.

// One lane no longer needs these. False when the store is not `ok` afterwards.
bool release_events(Turn& turn, const EventRange& events);

// Makes a new lane read the log of another, from its end on.
void share_log(Head& head, std::uint32_t owner, std::uint32_t newcomer);

bool has_unread_front(const Head& head, std::uint32_t lane);
// A bounded part of one log a turn.
void erase_unread_front(Turn& turn);

}  // namespace sumbucket
