#include "account/muting.h"

#include <algorithm>

#include "account/lanes.h"
#include "account/sending.h"
#include "account/strike.h"

namespace sumbucket {
namespace {

bool can_be_swept(const Turn& turn, const OutboxEntry& entry) {
  return entry.unswept && entry.is_at_rest(turn.now_ms);
}

// None if the store is not `ok`. A damaged row ends this sweep, so that it holds up nothing else.
std::optional<Struck> strike_muted(Turn& turn, KeyRange rows, Dropped& dropped,
                                   std::optional<Key>& unswept) {
  const Preferences& preferences = turn.head.preferences;
  rows.from = std::clamp(*unswept, rows.from, rows.to);
  Struck struck = strike_events(turn, rows, Fate::kMuted, [&](const LoggedEvent& event) {
    return preferences.mutes(event.type);
  });
  if (!turn.store.needs().empty()) return std::nullopt;
  if (std::optional<Fault> fault = turn.store.take_fault())
    turn.note_error(std::move(fault->message));
  unswept = struck.next;
  for (const std::string& type : preferences.muted_types) {
    const std::uint64_t count = dropped.totals.remove(type);
    dropped.count -= count;
    struck.count += count;
  }
  turn.head.counters.muted += struck.count;
  return struck;
}

void sweep_bucket(Turn& turn, std::uint32_t index) {
  Lane& lane = turn.head.lanes[index];
  const KeyRange rows = turn.head.open_events(index).keys();
  if (const std::optional<Struck> struck = strike_muted(turn, rows, lane.dropped, lane.unswept)) {
    lane.open_bytes -= struck->bytes;
    withdraw_from_lane(turn, index, struck->count);
  }
}

void sweep_email(Turn& turn, OutboxEntry& entry) {
  std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email));
  if (turn.store.take_fault()) entry.unswept.reset();  // Claiming it reports the damage.
  const std::optional<Struck> struck =
      email ? strike_muted(turn, email->events.keys(), email->dropped, entry.unswept)
            : std::nullopt;
  if (!struck || struck->count == 0) return;
  entry.event_count = email->count -= struck->count;
  entry.detail_count = email->count - email->dropped.count;
  entry.detail_bytes = email->detail_bytes -= struck->bytes;
  email->frozen.clear();
  if (std::exchange(entry.has_digest, false)) turn.store.erase(key_of(kDigestSpace, entry.email));
  if (email->count > 0) {
    turn.store.put(email_key(entry.email), *email);
  } else {
    finish_email(turn, entry.email, std::move(*email), Email::State::kMuted, turn.now_ms);
  }
}

}  // namespace

void start_sweep(Turn& turn) {
  for (OutboxEntry& entry : turn.head.outbox) entry.unswept = 0;
  for (Lane& lane : turn.head.lanes) {
    if (lane.stream.bucket.count > 0) lane.unswept = 0;
  }
}

bool has_sweeping_to_do(const Turn& turn) {
  return std::ranges::any_of(turn.head.lanes,
                             [](const Lane& lane) { return lane.unswept.has_value(); }) ||
         std::ranges::any_of(turn.head.outbox,
                             [&](const OutboxEntry& entry) { return can_be_swept(turn, entry); });
}

void sweep(Turn& turn) {
  for (std::uint32_t index = 0; index < turn.head.lanes.size(); ++index) {
    if (turn.head.lanes[index].unswept) return sweep_bucket(turn, index);
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    if (can_be_swept(turn, entry)) return sweep_email(turn, entry);
  }
}

}  // namespace sumbucket
