#include "account/settings.h"

#include <algorithm>

namespace sumbucket {

void change_settings(Turn& turn, const SettingsChange& change) {
  Head& head = turn.head;
  if (change.reset_policy || !change.policy.empty()) {
    head.policy = merged(change.reset_policy ? PolicyChanges() : head.policy, change.policy);
    if (std::optional<Fault> fault = check(turn.config.policy, head.policy)) {
      fault->field = "policy." + fault->field;
      fault->message = fault->field + " " + fault->message;
      turn.store.fail(std::move(*fault));
      return;
    }
    turn.policy = changed(turn.config.policy, head.policy);
    for (Lane& lane : head.lanes) reconsider(lane.stream, turn.policy);
  }
  if (change.address) {
    // The old address may be what the retries were failing on.
    for (OutboxEntry& entry : head.outbox) {
      if (!entry.leased && *change.address != head.address)
        entry.due_ms = std::min(entry.due_ms, turn.now_ms);
    }
    head.address = *change.address;
    head.address_is_own_id = false;
  }
}

}  // namespace sumbucket
