#include "actors/account/destination/defaults.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/message.h"

namespace sumbucket {
namespace {

using Origin = Destination::Origin;
using Changes = std::vector<DestinationChange>;

bool has_named(const Changes& changes, const std::string& name) {
  return std::ranges::count(changes, name, &DestinationChange::name) > 0;
}

bool is_feed(const DestinationChange& change) {
  return change.endpoint && Destination{.endpoint = *change.endpoint}.channel().is_feed;
}

// The tenant's outrank the deployment's namesakes, and its feed the deployment's.
Changes wanted_defaults(const Turn& turn) {
  Changes wanted;
  for (const Defaults* defaults : {&turn.tenant().defaults, &turn.deployment.defaults}) {
    Changes given;
    from_json(defaults->destinations, given);
    for (DestinationChange& change : given) {
      if (!has_named(wanted, change.name) &&
          !(is_feed(change) && std::ranges::any_of(wanted, is_feed)))
        wanted.push_back(std::move(change));
    }
  }
  std::erase_if(wanted, [&](const DestinationChange& change) {
    return change.is_removed || std::ranges::count(turn.head.declined_defaults, change.name) > 0;
  });
  return wanted;
}

bool is_own(const Destination& destination) {
  return destination.origin == Origin::kOwn && !destination.name.empty() &&
         (!destination.channel().uses_mailers || !destination.choices.empty());
}

void apply_default(Turn& turn, DestinationChange change) {
  Head& head = turn.head;
  for (Destination& other : head.destinations) {
    if (!is_feed(change) || !other.channel().is_feed || other.name == change.name) continue;
    if (is_own(other) || head.slot_named(change.name)) return;
    other.name = change.name;  // It keeps its items.
  }
  if (const std::optional<std::uint32_t> slot = head.slot_named(change.name)) {
    Destination& old = head.destinations[*slot];
    if (is_own(old)) return;
    old.choices = {};
    // Setting it again would restart one that has stopped.
    if (change.endpoint && change.endpoint->channel == old.endpoint.channel &&
        change.endpoint->target == old.endpoint.target)
      change.endpoint.reset();
  } else if (!change.endpoint || (head.destinations.size() == kSlots && !head.slot_named(""))) {
    return;
  }
  // Unchecked, since the account's own policy may be at odds with it.
  PolicyChanges policy = merged({}, std::exchange(change.policy, {}));
  change_destinations(turn, {change});
  const std::optional<std::uint32_t> slot = head.slot_named(change.name);
  if (!slot) return;
  head.destinations[*slot].choices.policy = std::move(policy);
  head.destinations[*slot].origin = Origin::kDefault;
}

// Not at once: hosts may differ on the defaults for a while, and that must lose nothing.
void remove_retired(Turn& turn) {
  Head& head = turn.head;
  for (std::uint32_t slot = 0; slot < head.destinations.size(); ++slot) {
    if (head.destinations[slot].origin == Origin::kRetired &&
        pending_events(head, reader_bit(slot)) == 0 &&
        (!turn.channel(slot).is_feed || head.feed.empty()))
      change_destinations(turn, {{.name = head.destinations[slot].name, .is_removed = true}});
  }
}

std::optional<Hash64> stamp_of_defaults(const Turn& turn) {
  const std::string& for_all = turn.deployment.defaults.destinations;
  const std::string& for_tenant = turn.tenant().defaults.destinations;
  if (for_all.empty() && for_tenant.empty()) return std::nullopt;
  return Hash64{hash_of(for_tenant, hash_of(for_all))};
}

}  // namespace

void follow_defaults(Turn& turn) {
  Head& head = turn.head;
  if (const std::optional<Hash64> stamp = stamp_of_defaults(turn);
      !turn.tenant().is_unread && std::exchange(head.defaults_stamp, stamp) != stamp) {
    for (Destination& destination : head.destinations) {
      if (destination.origin == Origin::kDefault) destination.origin = Origin::kRetired;
    }
    for (DestinationChange& change : wanted_defaults(turn)) apply_default(turn, std::move(change));
    if (head.email().origin == Origin::kRetired) {
      head.email().choices = {};
      head.email().origin = Origin::kOwn;
    }
  }
  remove_retired(turn);
}

void take_over_defaults(Turn& turn, const Changes& changes) {
  if (changes.empty()) return;
  Head& head = turn.head;
  const Changes wanted = wanted_defaults(turn);
  for (const DestinationChange& change : changes) {
    if (const std::optional<std::uint32_t> slot = head.slot_named(change.name))
      head.destinations[*slot].origin = Origin::kOwn;
    if (has_named(wanted, change.name)) head.declined_defaults.push_back(change.name);
  }
}

bool has_own_destinations(const Head& head) {
  return std::ranges::any_of(head.destinations, is_own) || !head.declined_defaults.empty() ||
         head.was_opened_for_feed;
}

}  // namespace sumbucket
