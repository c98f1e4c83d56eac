#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "account/turn.h"

namespace sumbucket {

struct Struck {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::optional<Key> next;  // Where to go on, if the rows did not fit one page.
};

// Empties the `selected` events in one page of a log's rows, and remembers their fate. It changes
// the cached Recall, so make every other read first.
Struck strike_events(Turn& turn, KeyRange rows, Fate fate,
                     const std::function<bool(const LoggedEvent&)>& selected);

}  // namespace sumbucket
