#pragma once

#include <array>

#include "recap/memory/memory.h"

namespace sumbucket {

// What a memory says of the events of one message, which came from `from_ms` to `to_ms`.
class Recollection {
 public:
  Recollection() = default;
  Recollection(Memory memory, Millis from_ms, Millis to_ms)
      : memory_(std::move(memory)), from_ms_(from_ms), to_ms_(to_ms) {}

  Novelty of(const Gist& event, const Shape& shape);

 private:
  struct Answer {
    std::uint64_t question = 0;
    Novelty novelty;
  };

  Memory memory_;
  Millis from_ms_ = 0;
  Millis to_ms_ = 0;
  std::array<Answer, 64> answers_;  // Most of a storm's titles have one of a few shapes.
};

}  // namespace sumbucket
