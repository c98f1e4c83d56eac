#include "actors/account/head.h"

#include <algorithm>

namespace sumbucket {

Standing Head::standing_of(const Lane& lane) const {
  const Standing standing = destinations[lane.slot].standing;
  return lane.is_transactional() && standing == Standing::kUnsubscribed ? Standing::kSubscribed
                                                                        : standing;
}

std::optional<std::uint32_t> Head::slot_named(std::string_view name) const {
  const auto found = std::ranges::find(destinations, name, &Destination::name);
  if (found == destinations.end()) return std::nullopt;
  return found - destinations.begin();
}

bool Head::has_several_destinations() const {
  return std::ranges::count_if(destinations, [](const auto& each) { return !each.name.empty(); }) >
         1;
}

std::size_t Head::feed_count() const {
  return std::ranges::count_if(destinations,
                               [](const auto& each) { return each.channel().is_feed; });
}

bool Head::takes_events(std::uint32_t slot) const {
  const Destination& destination = destinations[slot];
  return !destination.address.empty() || (!destination.name.empty() && !has_several_destinations());
}

std::uint32_t Head::main_slot() const {
  std::uint32_t slot = 0;
  while (slot + 1 < destinations.size() && !takes_events(slot)) ++slot;
  return slot;
}

std::vector<EventRange> Head::pending_ranges(std::uint32_t slot) const {
  std::vector<EventRange> ranges;
  const auto add = [&](const EventRange& range) {
    if (range.slot != slot || range.size() == 0) return;
    const auto start_of = [](const EventRange& each) { return each.keys().from; };
    ranges.insert(std::ranges::upper_bound(ranges, start_of(range), {}, start_of), range);
  };
  for (const OutboxEntry& entry : outbox) add(entry.events);
  for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) add(open_events(lane));
  return ranges;
}

bool Head::is_sound() const {
  const auto has_slot = [&](const auto& each) { return each.slot < destinations.size(); };
  const auto has_lane = [&](const OutboxEntry& entry) {
    return entry.lane < lanes.size() && entry.events.lane < lanes.size() && has_slot(entry.events);
  };
  return !destinations.empty() && destinations.size() <= kSlots &&
         std::ranges::all_of(lanes, has_slot) && std::ranges::all_of(outbox, has_lane);
}

std::uint64_t pending_events(const Head& head, Readers destinations) {
  std::uint64_t pending = 0;
  for (const Lane& lane : head.lanes)
    pending += has_reader(destinations, lane.slot) ? lane.stream.bucket.count : 0;
  for (const OutboxEntry& entry : head.outbox)
    pending += has_reader(destinations, head.slot_of(entry)) ? entry.event_count : 0;
  return pending;
}

}  // namespace sumbucket
