#include "actors/account/untold_alerts.h"

#include <algorithm>

#include "actors/alerts/alerts.h"

namespace sumbucket {
namespace {

void add_untold(Turn& turn, std::uint32_t slot, Hash64 alert) {
  AlertStates& states = turn.head.destination(slot).alert_states;
  std::vector<Hash64>& untold = states.untold;
  states.untold_ms = turn.now_ms;
  if (std::ranges::binary_search(untold, alert)) return;
  if (untold.size() >= AlertStates::max_tracked_by(slot)) untold.pop_back();
  untold.insert(std::ranges::lower_bound(untold, alert), alert);
}

Millis lapse_ms(const AlertStates& states) {
  return states.untold.empty() ? kNever : states.untold_ms + kFiringAlertLifetimeMs;
}

}  // namespace

Readers untold_of(Turn& turn, const Event& event) {
  const std::optional<Hash64> alert = turn.hash(event.alert);
  Readers readers = 0;
  for (std::uint32_t slot = 0; alert && slot < turn.head.slot_count(); ++slot) {
    AlertStates& states = turn.head.destination(slot).alert_states;
    if (!std::ranges::binary_search(states.untold, *alert)) continue;
    states.untold_ms = turn.now_ms;
    readers |= reader_bit(slot);
  }
  return readers;
}

void note_told(Turn& turn, const Event& event, Readers told) {
  const std::optional<Hash64> alert = turn.hash(event.alert);
  for (std::uint32_t slot = 0; alert && slot < turn.head.slot_count(); ++slot) {
    // Once it is resolved, there is nothing left to tell anyone.
    if ((told & reader_bit(slot)) == 0 && event.firing != Event::Firing::kNo) continue;
    std::vector<Hash64>& untold = turn.head.destination(slot).alert_states.untold;
    const auto [first, end] = std::ranges::equal_range(untold, *alert);
    untold.erase(first, end);
  }
}

void note_untold(Turn& turn, const Event& event, Readers untold) {
  if (event.firing == Event::Firing::kNo) return;
  if (const std::optional<Hash64> alert = turn.hash(event.alert))
    for_each_reader(untold, [&](std::uint32_t slot) { add_untold(turn, slot, *alert); });
}

void note_withdrawn(Turn& turn, std::uint32_t slot, const std::function<bool(Key)>& is_withdrawn) {
  for (const AlertStates::Latest& state : turn.head.destination(slot).alert_states.latest) {
    if (is_withdrawn(state.event)) add_untold(turn, slot, state.alert);
  }
}

void note_withdrawn(Turn& turn, const EventRange& events) {
  note_withdrawn(turn, events.slot, [rows = events.keys()](Key key) { return rows.contains(key); });
}

Millis untold_expiry_ms(const Head& head) {
  Millis first_ms = kNever;
  for (std::uint32_t slot = 0; slot < head.slot_count(); ++slot)
    first_ms = std::min(first_ms, lapse_ms(head.destination(slot).alert_states));
  return first_ms;
}

void expire_untold(Turn& turn) {
  for (std::uint32_t slot = 0; slot < turn.head.slot_count(); ++slot) {
    AlertStates& states = turn.head.destination(slot).alert_states;
    if (lapse_ms(states) <= turn.now_ms) states.untold.clear();
  }
}

}  // namespace sumbucket
