#pragma once

#include <span>

#include "actors/account/turn.h"
#include "ledger/event.h"

// Showing a stream's events to its memory, and telling its buckets what that finds.
// recap/memory/lookout.h says when.
namespace sumbucket {

// Asks the store for the memories that these events may need on arrival, when it is too late to.
void fetch_memories(Turn& turn, std::span<const Event> events);

// `events` are about to be appended to the log of `lane`, and its buckets have counted them.
// `opens`: one of those was empty.
void look_on_arrival(Turn& turn, std::uint32_t lane, std::span<const LoggedEvent> events,
                     bool opens);

// Reads a page of what is still unread before event `end`. True once the turn can go on to sum up
// the message that ends there.
bool look_before_sending(Turn& turn, const Lane& lane, std::uint64_t end);

Millis next_look_ms(Turn& turn);
// One page of one stream a turn.
void look_for_news(Turn& turn);

}  // namespace sumbucket
