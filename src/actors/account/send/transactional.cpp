#include "actors/account/send/transactional.h"

#include <algorithm>

#include "actors/account/log/lanes.h"
#include "actors/account/send/send.h"
#include "base/json.h"

namespace sumbucket {
namespace {

// Of those that are not yet sent. The outbox is in the head.
constexpr std::ptrdiff_t kMaxWaiting = 200;

}  // namespace

Sifted sift_transactional(const Head& head) {
  Sifted sifted{kEmailReader, kEmailReader};
  if (head.email().standing != Standing::kSuppressed) return sifted;
  sifted.readers = 0;
  sifted.fates[kEmailSlot] = Fate::kSuppressed;
  return sifted;
}

Millis transactional_room_ms(const Turn& turn) {
  const Head& head = turn.head;
  const auto lane = std::ranges::find_if(head.lanes, &Lane::is_transactional);
  if (lane == head.lanes.end()) return turn.now_ms;
  const auto index = static_cast<std::uint32_t>(lane - head.lanes.begin());
  if (std::ranges::count(head.outbox, index, &OutboxEntry::lane) >= kMaxWaiting)
    return turn.now_ms + kHourMs;
  const std::int64_t per_hour = turn.settings().handling.transactional_per_hour;
  return std::max(turn.now_ms, lane->stream.budget.spent_until(per_hour, kHourMs).value_or(0));
}

void send_alone(Turn& turn, const Event& event) {
  Head& head = turn.head;
  const std::optional<std::uint32_t> index =
      find_or_open_lane(head, kDefaultStream, Lane::Purpose::kTransactional, kEmailSlot);
  if (!index) return turn.store.fail(damaged(kHeadKey, "has too many lanes"));
  const std::string shown = without_secrets(event.json);
  const LoggedEvent logged{
      .id = turn.hash(event.id), .type = event.type, .json = shown, .stream = event.stream};
  Lane& lane = head.lanes[*index];
  arrive(lane.stream, {turn.now_ms, 1}, {.max_wait_ms = 0});
  lane.stream.bucket.reason = Reason::kTransactional;
  lane.stream.bucket.budgeted = true;
  lane.open_bytes += logged.stored_bytes();
  RecallNote none;
  append_to_log(turn, head.log_of_lane(*index), turn.now_ms, {&logged, 1}, none);
  close_bucket(turn, *index, event.json);
}

std::string without_secrets(std::string_view json) {
  const JsonDocument event(json);
  JsonWriter shown;
  shown.begin_object();
  for (const char* name :
       {"account", "id", "type", "title", "stream", "group", "sendAt", "delay"}) {
    const JsonValue value = event.root().member(name);
    if (value.type() != JsonValue::Type::kText) continue;
    shown.name(name);
    shown.text(value.text());
  }
  shown.end_object();
  return shown.json();
}

}  // namespace sumbucket
