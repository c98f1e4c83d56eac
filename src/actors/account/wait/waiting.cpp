#include "actors/account/wait/waiting.h"

#include <algorithm>

#include "actors/account/destination/growing.h"
#include "actors/account/send/send.h"

namespace sumbucket {
namespace {

bool has_digest_time(const Turn& turn, std::uint32_t slot) {
  return turn.head.preferences.digest && turn.channel(slot).follows_preferences;
}

// A deadline that was missed must not bring mail into the next quiet hours either.
Wait after_quiet_hours(const Turn& turn, std::uint32_t slot, const Wait& wait) {
  std::optional<QuietHours> hours = turn.head.destinations[slot].choices.quiet_hours;
  if (!hours && turn.channel(slot).follows_preferences) hours = turn.head.preferences.quiet_hours;
  if (!hours) return wait;
  Millis end_ms = outside_quiet_hours(*hours, turn.zone(), wait.until_ms);
  if (end_ms < turn.now_ms) {
    const Millis from_now_ms = outside_quiet_hours(*hours, turn.zone(), turn.now_ms);
    if (from_now_ms > turn.now_ms) end_ms = from_now_ms;
  }
  return later(wait, {end_ms, Reason::kQuietHours});
}

Wait shown(const Turn& turn, const Lane& lane, Wait own) {
  const Wait shared = shared_wait(turn, lane);
  if (shared.until_ms == kNever) return shared;
  own.until_ms = std::max(own.until_ms, turn.now_ms);
  // The end of these two is only the time to ask again.
  if (turn.head.waits.until_ms(Reason::kHold) > own.until_ms) return {kNever, Reason::kHold};
  if (shared.reason == Reason::kSending && shared.until_ms > turn.now_ms)
    return later({turn.now_ms, Reason::kSending}, own);
  const Wait last = later(own, shared);
  const bool is_queued = last.until_ms == turn.now_ms && !may_start_send(turn, lane);
  return is_queued ? Wait{turn.now_ms, Reason::kBacklog} : last;
}

}  // namespace

Wait own_wait(const Turn& turn, const Lane& lane) {
  const Bucket& bucket = lane.stream.bucket;
  const Wait policy{bucket.due_ms, bucket.reason};
  if (bucket.count == 0 || lane.is_transactional()) return policy;
  const Wait pause = pause_of(turn, lane.slot);
  if (lane.is_urgent() || bucket.reason == Reason::kFlush) return later(policy, pause);
  if (!lane.is_digest() &&
      (lane.purpose == Lane::Purpose::kNow || !has_digest_time(turn, lane.slot)))
    return after_quiet_hours(turn, lane.slot, later(later(policy, wait_to_grow(lane)), pause));
  const Preferences& preferences = turn.head.preferences;
  // A digest's bucket is due from when it opened, though older events may have been moved into it.
  const Millis after_ms = std::max({lane.is_digest() ? bucket.due_ms : bucket.opened_ms,
                                    preferences.digest_since_ms, pause.until_ms - 1});
  const DigestTime time = lane.is_digest()
                              ? preferences.time_of_digest(lane.purpose == Lane::Purpose::kWeekly)
                              : *preferences.digest;
  return {next_digest_ms(time, turn.zone(), after_ms), Reason::kDigest};
}

Wait pause_of(const Turn& turn, std::uint32_t slot) {
  if (turn.channel(slot).is_feed) return {};
  return {turn.head.preferences.paused_until_ms.value_or(0), Reason::kPaused};
}

Wait own_wait(const Turn& turn, const OutboxEntry& entry) {
  const Lane& lane = turn.head.lanes[entry.lane];
  Wait retry{entry.due_ms, reason_of(entry)};
  if (!lane.is_transactional() && entry.is_at_rest(turn.now_ms))
    retry = later(retry, pause_of(turn, lane.slot));
  if (!entry.heeds_quiet_hours) return retry;
  const Wait quiet = after_quiet_hours(turn, turn.head.slot_of(entry), retry);
  return quiet.until_ms > turn.now_ms ? quiet : Wait{quiet.until_ms, retry.reason};
}

Wait shared_wait(const Turn& turn, const Lane& lane) {
  const Destination& destination = turn.head.destinations[lane.slot];
  if (!destination.is_reachable())
    return {kNever, destination.is_stopped ? Reason::kStopped : Reason::kNoAddress};
  return later(destination.waits.last(lane.is_urgent()), turn.head.waits.last(lane.is_urgent()));
}

Wait wait_of(const Turn& turn, const Lane& lane) { return shown(turn, lane, own_wait(turn, lane)); }

Wait wait_of(const Turn& turn, const OutboxEntry& entry) {
  if (!entry.is_at_rest(turn.now_ms)) return {turn.now_ms, reason_of(entry)};
  return shown(turn, turn.head.lanes[entry.lane], own_wait(turn, entry));
}

Millis next_repeat_ms(const Turn& turn, const Lane& lane) {
  const Millis at_ms = next_repeat_ms(lane.stream, turn.policy_of(lane));
  if (at_ms == kNever || has_digest_time(turn, lane.slot)) return kNever;
  return after_quiet_hours(turn, lane.slot, later({at_ms}, pause_of(turn, lane.slot))).until_ms;
}

Reason reason_of(const OutboxEntry& entry) {
  if (entry.error.empty()) return Reason::kSending;
  if (entry.last_outcome == Outcome::Result::kNeedsSetup) return Reason::kMailerSetup;
  return entry.last_outcome == Outcome::Result::kLimited ? Reason::kRateLimit : Reason::kRetrying;
}

bool is_resting(const Turn& turn, std::uint32_t slot) {
  return has_digest_time(turn, slot) || pause_of(turn, slot).until_ms > turn.now_ms ||
         after_quiet_hours(turn, slot, {turn.now_ms}).until_ms > turn.now_ms;
}

}  // namespace sumbucket
