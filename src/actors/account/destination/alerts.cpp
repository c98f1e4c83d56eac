#include "actors/account/destination/alerts.h"

#include <algorithm>
#include <ranges>

#include "actors/alerts/alerts.h"

namespace sumbucket {
namespace {

void add_untold(Turn& turn, std::uint32_t slot, Hash64 alert) {
  std::vector<Hash64>& untold = turn.alerts(slot).untold;
  turn.head.destinations[slot].untold_ms = turn.now_ms;
  if (std::ranges::binary_search(untold, alert)) return;
  if (untold.size() >= AlertStates::kMaxTracked) untold.pop_back();
  untold.insert(std::ranges::lower_bound(untold, alert), alert);
}

Millis lapse_ms(const Destination& destination) {
  return destination.untold_ms ? *destination.untold_ms + kFiringAlertLifetimeMs : kNever;
}

}  // namespace

Readers untold_of(Turn& turn, const Event& event) {
  const std::optional<Hash64> alert = turn.hash(event.alert);
  Readers readers = 0;
  for (std::uint32_t slot = 0; alert && slot < turn.head.destinations.size(); ++slot) {
    if (!std::ranges::binary_search(turn.alerts(slot).untold, *alert)) continue;
    turn.head.destinations[slot].untold_ms = turn.now_ms;
    readers |= reader_bit(slot);
  }
  return readers;
}

Readers awaiting_end(Turn& turn, const Event& event) {
  if (event.alert.empty() || event.firing != Event::Firing::kNo) return 0;
  return kAllReaders ^ untold_of(turn, event);
}

Millis urgent_alert_due_ms(const Budget& sent, bool is_spent, Millis now_ms) {
  const auto until_ms =
      is_spent ? sent.spent_until(1, kMinuteMs) : sent.spent_until(3, 10 * kSecondMs);
  return std::max(now_ms, until_ms.value_or(now_ms));
}

void note_alert(Turn& turn, const Event& event, const Sifted& sifted) {
  const std::optional<Hash64> alert = turn.hash(event.alert);
  for (std::uint32_t slot = 0; alert && slot < turn.head.destinations.size(); ++slot) {
    // Once it is resolved, there is nothing left to tell anyone.
    if (event.firing == Event::Firing::kNo || has_reader(sifted.readers, slot) ||
        sifted.fates[slot] == Fate::kSeen) {
      std::vector<Hash64>& untold = turn.alerts(slot).untold;
      const auto [first, end] = std::ranges::equal_range(untold, *alert);
      untold.erase(first, end);
    } else if (has_reader(sifted.counters, slot) && event.firing != Event::Firing::kGoesOn) {
      add_untold(turn, slot, *alert);
    }
  }
}

void note_withdrawn(Turn& turn, std::uint32_t slot, const std::function<bool(Key)>& is_withdrawn) {
  for (const AlertStates::Latest& state : turn.alerts(slot).latest) {
    if (is_withdrawn(state.event)) add_untold(turn, slot, state.alert);
  }
}

void note_withdrawn(Turn& turn, const EventRange& events) {
  note_withdrawn(turn, events.slot, [rows = events.keys()](Key key) { return rows.contains(key); });
}

void review_alerts(Head& head) {
  for (std::uint32_t slot = 0; slot < head.destinations.size(); ++slot) {
    Destination& destination = head.destinations[slot];
    AlertStates& states = destination.alerts.rows;
    if (!destination.alerts.is_open()) continue;
    if (states.untold.empty()) destination.untold_ms.reset();
    destination.last_outdated.clear();
    if (states.empty()) continue;
    const std::vector<EventRange> pending = head.pending_ranges(slot);
    const auto is_over = [&](Key event) {
      return std::ranges::none_of(
          pending, [&](const EventRange& range) { return range.keys().contains(event); });
    };
    std::erase_if(states.latest, [&](const auto& state) { return is_over(state.event); });
    std::erase_if(states.outdated, is_over);
    std::ranges::sort(states.outdated);
    for (const EventRange& range : pending) {
      const auto end = std::ranges::lower_bound(states.outdated, range.keys().to);
      if (end != states.outdated.begin() && end[-1] >= range.keys().from)
        destination.last_outdated.push_back(end[-1]);
    }
  }
}

Millis untold_expiry_ms(Turn& turn) {
  return std::ranges::min(turn.head.destinations | std::views::transform(lapse_ms));
}

void expire_untold(Turn& turn) {
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) {
    if (lapse_ms(turn.head.destinations[slot]) <= turn.now_ms) turn.alerts(slot).untold.clear();
  }
}

}  // namespace sumbucket
