#include "actors/account/destination/growing.h"

#include <algorithm>

#include "actors/account/timer/retention.h"
#include "recap/kind_table.h"

namespace sumbucket {
namespace {

constexpr Millis kStormGapMs = kMinuteMs;
constexpr Millis kLongestStormMs = 6 * kHourMs;
constexpr Millis kShortestRestMs = 2 * kSecondMs;
constexpr Millis kLongestRestMs = 10 * kMinuteMs;
constexpr Millis kRestPerEventMs = 2;

bool is_to_grow(const Lane& lane, Millis opened_ms) {
  return lane.item && opened_ms >= lane.item->newest_ms &&
         opened_ms - lane.item->newest_ms < kStormGapMs &&
         opened_ms - lane.item->oldest_ms < kLongestStormMs;
}

}  // namespace

Wait wait_to_grow(const Lane& lane) {
  const Millis opened_ms = lane.stream.bucket.opened_ms;
  if (!is_to_grow(lane, opened_ms)) return {};
  const Millis rest_ms = to_whole<Millis>(static_cast<double>(lane.item->count) * kRestPerEventMs);
  return {std::min(lane.item->shown_ms, opened_ms) +
              std::clamp(rest_ms, kShortestRestMs, kLongestRestMs),
          Reason::kMinWait};
}

void note_growth(Turn& turn, Lane& lane, std::uint64_t number, Email& email) {
  if (!turn.is_prompt(lane.slot) || lane.purpose != Lane::Purpose::kRecap ||
      email.dropped.count > 0)
    return lane.item.reset();
  if (is_to_grow(lane, email.oldest_ms)) {
    email.continues = {lane.item->number, lane.kept_end};
  } else {
    lane.item = {number, email.events.keys().from, 0, email.oldest_ms};
  }
  lane.item->count += email.count;
  lane.item->newest_ms = email.newest_ms;
  lane.item->shown_ms = turn.now_ms;
}

std::optional<Email> grown_item(Turn& turn, Email& email) {
  if (!email.continues) return std::nullopt;
  const std::optional<Email> item = turn.store.get<Email>(email_key(email.continues->number));
  if (!turn.store.ok()) return std::nullopt;
  if (!item || item->state != Email::State::kSent || is_past_retention(turn, *item) ||
      item->events.end != email.continues->end || item->events.lane != email.events.lane) {
    email.continues.reset();
    if (email.events.lane < turn.head.lanes.size()) turn.head.lanes[email.events.lane].item.reset();
    return std::nullopt;
  }
  Email grown = email;
  grown.nonce = item->nonce;
  grown.events.first = item->events.first;
  grown.count += item->count;
  grown.detail_bytes += item->detail_bytes;
  grown.oldest_ms = item->oldest_ms;
  grown.closed_ms = item->closed_ms;
  grown.continues.reset();
  return grown;
}

std::uint64_t join_item(Turn& turn, std::uint64_t number, Email& email) {
  std::optional<Email> grown = grown_item(turn, email);
  if (!grown) return number;
  const std::uint64_t item = email.continues->number;
  const Key kinds_key = key_of(kKindTableSpace, number);
  if (std::optional<KindTable> kinds = turn.store.get<KindTable>(kinds_key))
    turn.store.put(key_of(kKindTableSpace, item), *kinds);
  turn.store.erase(kinds_key);
  turn.store.erase(email_key(number));
  --turn.head.lanes[email.events.lane].stored_emails;
  email = std::move(*grown);
  return item;
}

void stop_growing_over(Head& head, KeyRange erased) {
  for (Lane& lane : head.lanes) {
    if (lane.item && space_of(lane.item->first_event) == space_of(erased.from) &&
        lane.item->first_event < erased.to)
      lane.item.reset();
  }
}

void stop_growing_if_lone(Head& head, std::uint64_t seen_number) {
  for (Lane& lane : head.lanes) {
    if (lane.item && lane.item->number == seen_number && lane.item->count == 1) lane.item.reset();
  }
}

}  // namespace sumbucket
