#include "actors/account/destination/changes.h"

#include <utility>

#include "actors/account/destination/feed.h"
#include "actors/account/log/log.h"
#include "actors/account/send/send.h"

namespace sumbucket {
namespace {

// The old address may be what the retries were failing on.
void retry_now(Turn& turn, std::uint32_t slot) {
  for (OutboxEntry& entry : turn.head.outbox) {
    if (turn.head.slot_of(entry) == slot) entry.hasten(turn.now_ms);
  }
}

void remove_destination(Turn& turn, std::uint32_t slot) {
  Head& head = turn.head;
  for (const OutboxEntry& entry : Outbox(head.outbox)) {
    if (head.slot_of(entry) != slot) continue;
    if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email)))
      finish_email(turn, entry.email, std::move(*email), Email::State::kCancelled, turn.now_ms);
  }
  for (std::uint32_t index = 0; turn.store.ok() && index < head.lanes.size(); ++index) {
    Lane& lane = head.lanes[index];
    if (lane.slot != slot) continue;
    withdraw_from_lane(turn, index, lane.stream.bucket.count);
    // The lane stays for its stored emails. The slot's next destination must find it empty.
    lane.stream = {};
    lane.open_bytes = 0;
    lane.dropped = {};
    lane.unswept.reset();
    lane.item.reset();
  }
  if (turn.channel(slot).is_feed) clear_feed(turn);
  if (head.destinations[slot].alerts.is_in_record) turn.store.erase(key_of(kAlertStateSpace, slot));
  head.destinations[slot] = {};
}

std::optional<std::uint32_t> add_destination(Turn& turn, const DestinationChange& change) {
  Head& head = turn.head;
  if (!change.endpoint) {
    turn.refuse("destinations." + change.name + ".channel", "is required for a new destination");
    return std::nullopt;
  }
  if (!head.slot_named("") && head.destinations.size() < kSlots) head.destinations.emplace_back();
  const std::optional<std::uint32_t> slot = head.slot_named("");
  if (slot) {
    head.destinations[*slot].name = change.name;
  } else {
    turn.refuse("destinations",
                "must be at most " + std::to_string(kSlots - 1) + " for an account");
  }
  return slot;
}

void change_destination(Turn& turn, std::uint32_t slot, const DestinationChange& change) {
  Destination& destination = turn.head.destinations[slot];
  Choices& choices = destination.choices;
  choices.streams = change.streams.value_or(choices.streams);
  choices.is_urgent_only = change.is_urgent_only.value_or(choices.is_urgent_only);
  choices.quiet_hours = change.quiet_hours.value_or(choices.quiet_hours);
  choices.policy = merged(change.reset_policy ? PolicyChanges() : choices.policy, change.policy);
  if (const std::optional<Fault> fault = check(turn.settings().policy, choices.policy);
      fault && !change.policy.empty())
    return turn.refuse("destinations." + change.name + ".policy." + fault->field, fault->message);
  if (!change.endpoint || destination.channel().uses_mailers) return;
  if (destination.endpoint.target != change.endpoint->target) destination.failing_since_ms.reset();
  if (destination.endpoint.gate != change.endpoint->gate) {
    destination.waits.end(Reason::kRateLimit);
    destination.rank = Ticket::Rank::kNew;
  }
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
    if (change.is_removed && slot && !turn.channel(*slot).uses_mailers)
      remove_destination(turn, *slot);
  }
  for (const DestinationChange& change : changes) {
    if (change.is_removed || !turn.store.ok()) continue;
    std::optional<std::uint32_t> slot = turn.head.slot_named(change.name);
    if (!slot) slot = add_destination(turn, change);
    if (slot) change_destination(turn, *slot, change);
  }
  const auto feeds = turn.head.feed_count();
  if (feeds == 0) clear_feed(turn);
  if (feeds > 1) turn.refuse("destinations", "must have at most one feed");
}

void change_address(Turn& turn, const std::string& address) {
  Head& head = turn.head;
  if (std::exchange(head.email().address, address) != address) {
    retry_now(turn, kEmailSlot);
    head.email().standing = Standing::kSubscribed;  // Until it is asked.
  }
  head.address_is_own_id = false;
  head.was_address_removed = address.empty();
}

}  // namespace sumbucket
