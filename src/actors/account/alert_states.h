#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/time.h"
#include "storage/record.h"

namespace sumbucket {

// Where the pending report of each alert is, so that a newer one can replace it without a search.
// An event's key is its number in its log's space.
struct AlertStates {
  static constexpr std::size_t kMaxTracked = 10'000;
  static constexpr std::size_t kMaxTrackedByOthers = 2000;  // Ten of them must fit the head too.

  static constexpr std::size_t max_tracked_by(std::uint32_t slot) {
    return slot == 0 ? kMaxTracked : kMaxTrackedByOthers;
  }

  struct Latest {
    Hash64 alert{};
    Key event = 0;

    void fields(auto& field) {
      field(1, alert);
      field(2, event);
    }
  };

  std::vector<Latest> latest;  // In the order of `alert`.
  std::vector<Key> outdated;   // Replaced, and still to be swept out.
  std::vector<Hash64> untold;  // Sorted. See untold_alerts.h.
  Millis untold_ms = 0;        // When one of them was last reported.

  void note(Hash64 alert, Key event, std::size_t max_tracked) {
    const auto place = std::ranges::lower_bound(latest, alert, {}, &Latest::alert);
    if (place != latest.end() && place->alert == alert) {
      if (outdated.size() < max_tracked) outdated.push_back(place->event);
      place->event = event;
    } else if (latest.size() < max_tracked) {
      latest.insert(place, {alert, event});
    }
  }

  void keep_only(auto is_pending) {
    std::erase_if(latest, [&](const Latest& state) { return !is_pending(state.event); });
    std::erase_if(outdated, [&](Key event) { return !is_pending(event); });
  }

  void fields(auto& field) {
    field(1, latest);
    field(2, outdated);
    field(3, untold);
    field(4, untold_ms);
  }
};

}  // namespace sumbucket
