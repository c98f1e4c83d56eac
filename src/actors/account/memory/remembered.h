#pragma once

#include <cstdint>
#include <string>

#include "policy/reason.h"
#include "recap/memory/lookout.h"
#include "recap/memory/memory.h"

namespace sumbucket {

// What the head keeps of a stream's memory, which is a record. It outlives the stream's lanes.
struct Remembered {
  std::string stream;
  std::uint32_t number = 0;
  Lookout lookout;
  MemoryAges ages;
  bool is_fetched = false;  // In this turn.

  Key key() const { return key_of(kMemorySpace, number); }
  bool is_stored() const { return ages.newest_ms != kNever; }

  void fields(auto& field) {
    field(1, stream);
    field(2, number);
    field(3, lookout);
    field(4, ages);
  }
};

// For `headsUp`: how far a lane has come towards a storm.
struct HeadsUp {
  static constexpr std::uint32_t kStormEvents = 10;

  std::uint32_t waiting = 0;  // Counts up to kStormEvents.
  std::string new_type;       // As in Email.

  bool is_on() const { return waiting >= kStormEvents; }
  // Call for each event that waits for a recap. True for the one that makes a storm.
  bool count_event() {
    if (is_on()) return false;
    ++waiting;
    return is_on();
  }
  // A storm goes on through a recap that left only because a limit, news or the API made it.
  void on_close(Reason reason) {
    const bool was_forced =
        reason == Reason::kMaxWait || reason == Reason::kFlush || is_news(reason);
    *this = {was_forced && is_on() ? waiting : 0};
  }

  void fields(auto& field) {
    field(1, waiting);
    field(3, new_type);
  }
};

}  // namespace sumbucket
