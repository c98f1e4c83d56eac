#pragma once

#include <cstdint>
#include <vector>

#include "base/time.h"
#include "recap/memory/told.h"

namespace sumbucket {

// The events that a stream has lately had word for word, by a hash of each.
class IdenticalEvents {
 public:
  struct Entry {
    std::uint32_t hash = 0;
    Millis last_ms = 0;
    Told told;

    void fields(auto& field) {
      field(1, hash);
      field(2, last_ms);
      field(3, told);
    }
  };

  // One that is not known yet is added, and has `at_ms` as its last time.
  Entry& entry_for(std::uint32_t hash, Millis at_ms);
  // Those that no event from `next_ms` on will repeat, and those of a clock that was ahead.
  void forget(Millis next_ms, Millis now_ms);

  void fields(auto& field) { field(1, entries_); }

 private:
  std::vector<Entry> entries_;
};

}  // namespace sumbucket
