#include "actors/account/destinations.h"

#include <algorithm>

#include "actors/account/lanes.h"
#include "actors/account/sending.h"

namespace sumbucket {
namespace {

void refuse_destination(Turn& turn, const std::string& path, const std::string& complaint) {
  const std::string field = "destinations" + path;
  turn.store.fail({Fault::Code::kInvalid, field + " " + complaint, field});
}

void remove_destination(Turn& turn, std::uint32_t slot) {
  Head& head = turn.head;
  for (const OutboxEntry& entry : Outbox(head.outbox)) {
    if (head.lanes[entry.lane].slot != slot) continue;
    if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email)))
      finish_email(turn, entry.email, std::move(*email), Email::State::kCancelled, turn.now_ms);
  }
  for (std::uint32_t index = 0; turn.store.ok() && index < head.lanes.size(); ++index) {
    Lane& lane = head.lanes[index];
    if (lane.slot != slot) continue;
    withdraw_from_lane(turn, index, lane.stream.bucket.count);
    // It stays for the emails that are kept, and is as new for the slot's next destination.
    lane.stream = {};
    lane.open_bytes = 0;
    lane.dropped = {};
    lane.unswept.reset();
    lane.lookout = {};
  }
  if (head.destination(slot).is_feed()) head.feed.clear();
  head.destination(slot) = {};
}

std::optional<std::uint32_t> add_destination(Turn& turn, const DestinationChange& change) {
  Head& head = turn.head;
  if (!change.endpoint) {
    refuse_destination(turn, "." + change.name + ".channel", "is required for a new destination");
    return std::nullopt;
  }
  if (!head.slot_named("") && head.slot_count() < kSlots) head.others.emplace_back();
  const std::optional<std::uint32_t> slot = head.slot_named("");
  if (slot) {
    head.destination(*slot).name = change.name;
  } else {
    refuse_destination(turn, "",
                       "must be at most " + std::to_string(kSlots - 1) + " for an account");
  }
  return slot;
}

void change_destination(Turn& turn, std::uint32_t slot, const DestinationChange& change) {
  Destination& destination = turn.head.destination(slot);
  Choices& choices = destination.choices;
  choices.streams = change.streams.value_or(choices.streams);
  choices.is_urgent_only = change.is_urgent_only.value_or(choices.is_urgent_only);
  choices.quiet_hours = change.quiet_hours.value_or(choices.quiet_hours);
  choices.policy = merged(change.reset_policy ? PolicyChanges() : choices.policy, change.policy);
  if (const std::optional<Fault> fault = check(turn.settings().policy, choices.policy);
      fault && !change.policy.empty())
    return refuse_destination(turn, "." + change.name + ".policy." + fault->field, fault->message);
  if (!change.endpoint || slot == 0) return;
  if (destination.endpoint.target != change.endpoint->target) destination.failing_since_ms.reset();
  if (destination.endpoint.gate != change.endpoint->gate)
    destination.ticket = destination.urgent_ticket = {};
  destination.endpoint = *change.endpoint;
  destination.address = change.label;
  destination.is_stopped = false;
  retry_now(turn, slot);
}

}  // namespace

void change_destinations(Turn& turn, const std::vector<DestinationChange>& changes) {
  // Removals first, as they make room.
  for (const DestinationChange& change : changes) {
    const std::optional<std::uint32_t> slot = turn.head.slot_named(change.name);
    if (change.is_removed && slot > 0U) remove_destination(turn, *slot);
  }
  for (const DestinationChange& change : changes) {
    if (change.is_removed || !turn.store.ok()) continue;
    std::optional<std::uint32_t> slot = turn.head.slot_named(change.name);
    if (!slot) slot = add_destination(turn, change);
    if (slot) change_destination(turn, *slot, change);
  }
  const auto feeds = std::ranges::count_if(turn.head.others, &Destination::is_feed);
  if (feeds == 0) turn.head.feed.clear();
  if (feeds > 1) refuse_destination(turn, "", "must have at most one feed");
}

void retry_now(Turn& turn, std::uint32_t slot) {
  for (OutboxEntry& entry : turn.head.outbox) {
    if (!entry.leased && turn.head.lanes[entry.lane].slot == slot)
      entry.due_ms = std::min(entry.due_ms, turn.now_ms);
  }
}

}  // namespace sumbucket
