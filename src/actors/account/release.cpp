#include "actors/account/release.h"

#include <algorithm>

namespace sumbucket {
namespace {

// Also for a deadline that was missed, which must not bring mail into the next quiet hours.
Millis after_quiet_hours(const Turn& turn, std::uint32_t slot, Millis due_ms) {
  const std::optional<QuietHours>& own = turn.head.destination(slot).choices.quiet_hours;
  const std::optional<QuietHours>& hours =
      own || slot > 0 ? own : turn.head.preferences.quiet_hours;
  if (!hours) return due_ms;
  const Millis at_ms = outside_quiet_hours(*hours, turn.zone(), due_ms);
  if (at_ms >= turn.now_ms) return at_ms;
  const Millis from_now_ms = outside_quiet_hours(*hours, turn.zone(), turn.now_ms);
  return from_now_ms > turn.now_ms ? from_now_ms : at_ms;
}

// Each destination, and its urgent mail, has a share of its own.
bool has_used_share(const Turn& turn, const Lane& lane) {
  constexpr std::ptrdiff_t kSendsPerAccount = 4;
  const auto is_out = [&](const OutboxEntry& entry) {
    const Lane& other = turn.head.lanes[entry.lane];
    return !entry.is_at_rest(turn.now_ms) && other.slot == lane.slot &&
           is_urgent(other) == is_urgent(lane);
  };
  return std::ranges::count_if(turn.head.outbox, is_out) >= kSendsPerAccount;
}

}  // namespace

Release release_of(const Turn& turn, const Lane& lane) {
  const Bucket& bucket = lane.stream.bucket;
  const Preferences& preferences = turn.head.preferences;
  if (bucket.count == 0 || is_urgent(lane) || bucket.reason == Reason::kFlush)
    return {bucket.due_ms, bucket.reason};
  if (preferences.digest && lane.slot == 0) {
    const Millis after_ms = std::max(bucket.opened_ms, preferences.digest_since_ms);
    return {next_digest_ms(*preferences.digest, turn.zone(), after_ms), Reason::kDigest};
  }
  const Millis at_ms = after_quiet_hours(turn, lane.slot, bucket.due_ms);
  return {at_ms, at_ms == bucket.due_ms ? bucket.reason : Reason::kQuietHours};
}

Millis release_ms(const Turn& turn, const OutboxEntry& entry) {
  return entry.heeds_quiet_hours
             ? after_quiet_hours(turn, turn.head.lanes[entry.lane].slot, entry.due_ms)
             : entry.due_ms;
}

bool is_resting(const Turn& turn, std::uint32_t slot) {
  return (slot == 0 && turn.head.preferences.digest) ||
         after_quiet_hours(turn, slot, turn.now_ms) > turn.now_ms;
}

Millis ticket_ms(const Turn& turn, const Lane& lane) {
  const Destination& destination = turn.head.destination(lane.slot);
  const Ticket& ticket = is_urgent(lane) ? destination.urgent_ticket : destination.ticket;
  // A longer wait means that the clock stepped back.
  const bool is_put_off = destination.put_off_until_ms > turn.now_ms &&
                          destination.put_off_until_ms <= turn.now_ms + kPutOffMs;
  return std::max({turn.is_paced(lane.slot) ? ticket.at_ms : 0,
                   is_put_off ? destination.put_off_until_ms : 0, turn.head.held_until_ms});
}

// The host's room is the mailer's. Other destinations are held back by their pacers.
bool may_start_send(const Turn& turn, const Lane& lane) {
  const bool has_room = lane.slot > 0 || (is_urgent(lane) ? turn.urgent_room : turn.send_room) > 0;
  return has_room && !has_used_share(turn, lane);
}

NextSend next_send(const Turn& turn, std::optional<std::uint32_t> slot) {
  const Head& head = turn.head;
  NextSend next;
  constexpr int kNotDue = 4;
  std::pair<int, Millis> best{kNotDue, kNever};
  const auto consider = [&](Millis released_ms, std::uint32_t index, bool is_bucket) {
    const Lane& lane = head.lanes[index];
    if (slot.value_or(lane.slot) != lane.slot || !head.destination(lane.slot).is_reachable())
      return;
    const Millis at_ms = std::max(released_ms, ticket_ms(turn, lane));
    // It then waits for a send to end, or for its lease to.
    if (at_ms <= turn.now_ms && has_used_share(turn, lane)) return;
    const int rank = at_ms > turn.now_ms
                         ? kNotDue
                         : (may_start_send(turn, lane) ? 0 : 2) + (is_urgent(lane) ? 0 : 1);
    if (std::pair(rank, at_ms) >= best) return;
    best = {rank, at_ms};
    next = {at_ms, index, is_bucket};
  };
  for (const OutboxEntry& entry : head.outbox) consider(release_ms(turn, entry), entry.lane, false);
  for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane) {
    if (unsettled_of(head.outbox, lane) == nullptr)
      consider(release_of(turn, head.lanes[lane]).at_ms, lane, true);
  }
  return next;
}

std::optional<std::size_t> first_due_entry(const Turn& turn, std::uint32_t lane) {
  for (std::size_t index = 0; index < turn.head.outbox.size(); ++index) {
    const OutboxEntry& entry = turn.head.outbox[index];
    if (entry.lane == lane && release_ms(turn, entry) <= turn.now_ms) return index;
  }
  return std::nullopt;
}

Millis queue_place_ms(const Turn& turn) {
  const NextSend next = next_send(turn);
  if (next.at_ms > turn.now_ms) return next.at_ms;
  const OutboxEntry* entry = unsettled_of(turn.head.outbox, next.lane);
  const bool is_first_attempt = entry == nullptr || entry->attempts == 0;
  const Lane& lane = turn.head.lanes[next.lane];
  if ((is_urgent(lane) || lane.slot > 0) && is_first_attempt)
    return std::min(kUrgentWakeMs, turn.now_ms);
  return std::clamp(turn.head.served_ms, next.at_ms, turn.now_ms);
}

}  // namespace sumbucket
