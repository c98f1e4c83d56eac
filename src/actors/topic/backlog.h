#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "actors/topic/topic_turn.h"
#include "actors/turn/screen.h"

namespace sumbucket {

// Appends a batch, less what says nothing new. With no subscribers, only its facts are kept.
IntakeResult publish(TopicTurn& turn, std::span<const Event> events);

// After an import. The subscribers were copied later, so they may have marked positions that the
// topic has yet to use, and would take its next events for repeats.
void skip_positions(TopicTurn& turn);

struct BacklogSlice {
  std::vector<Event> events;
  std::uint64_t end = 0;
  std::size_t bytes = 0;
};

// Whole batches from `position`, where one starts: at least one, and more while they are small.
BacklogSlice read_backlog(TopicTurn& turn, std::uint64_t position);

// Deletes a page of what every subscriber has had.
void trim_backlog(TopicTurn& turn);

}  // namespace sumbucket
