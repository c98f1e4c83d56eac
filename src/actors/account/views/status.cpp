#include "actors/account/views/status.h"

#include <algorithm>

#include "actors/account/wait/waiting.h"

namespace sumbucket {
namespace {

std::uint64_t pending_in(const Head& head, std::uint32_t lane) {
  std::uint64_t pending = head.lanes[lane].stream.bucket.count;
  for (const OutboxEntry& entry : head.outbox)
    pending += entry.lane == lane ? entry.event_count : 0;
  return pending;
}

StreamStatus stream_status(const Turn& turn, std::uint32_t lane_index) {
  const Head& head = turn.head;
  const Lane& lane = head.lanes[lane_index];
  StreamStatus status{
      .name = lane.name,
      .pending = pending_in(head, lane_index),
      .bucket_size = expected_bucket_size(lane.stream, turn.policy_of(lane), turn.now_ms),
      .series = lane.stream.series,
      .policy = values_of(turn.policy_of(lane))};
  status.series.advance(turn.now_ms, status.pending > 0);
  if (status.series.live())
    status.events_per_minute = events_per_minute(lane.stream.pace, turn.now_ms);

  const auto entry = std::ranges::find(head.outbox, lane_index, &OutboxEntry::lane);
  const Wait wait = entry == head.outbox.end() ? wait_of(turn, lane) : wait_of(turn, *entry);
  status.reason = status.pending == 0 ? "idle" : name_of(wait.reason);
  status.next_send_ms = wait.until_ms;
  if (entry != head.outbox.end()) status.error = entry->error;
  return status;
}

// What passes a stream's recap shows in it only while it is pending.
void add_passing_lane(StreamStatus& stream, const StreamStatus& passing) {
  if (passing.pending > 0 && (stream.pending == 0 || passing.next_send_ms < stream.next_send_ms)) {
    stream.next_send_ms = passing.next_send_ms;
    stream.reason = passing.reason;
    stream.error = passing.error;
  }
  stream.pending += passing.pending;
}

std::string_view state_of(const Destination& destination,
                          const std::vector<StreamStatus>& streams) {
  if (!destination.is_reachable()) return destination.is_stopped ? "stopped" : "no-address";
  if (destination.standing != Standing::kSubscribed) return name_of(destination.standing);
  return std::ranges::all_of(streams,
                             [](const StreamStatus& stream) { return stream.error.empty(); })
             ? "active"
             : "failing";
}

DestinationStatus destination_status(const Turn& turn, std::uint32_t slot) {
  const Head& head = turn.head;
  const Destination& destination = head.destinations[slot];
  DestinationStatus status{.name = destination.name,
                           .channel = destination.endpoint.channel,
                           .pending = pending_events(head, reader_bit(slot)),
                           .destination = destination};
  if (slot == head.main_slot()) status.scheduled = head.scheduled_count();
  status.destination.counters.accepted += status.scheduled;
  // Errors of the account as a whole show in its main destination.
  if (slot == head.main_slot() && head.last_error_ms != kNever &&
      (destination.last_error_ms == kNever || destination.last_error_ms < head.last_error_ms)) {
    status.destination.last_error = head.last_error;
    status.destination.last_error_ms = head.last_error_ms;
  }
  for (const bool is_recap : {true, false}) {
    for (std::uint32_t index = 0; index < head.lanes.size(); ++index) {
      const Lane& lane = head.lanes[index];
      if (lane.name.empty() || (lane.purpose == Lane::Purpose::kRecap) != is_recap ||
          lane.slot != slot)
        continue;
      const StreamStatus own = stream_status(turn, index);
      status.next_send_ms = std::min(status.next_send_ms, own.next_send_ms);
      const auto stream = std::ranges::find(status.streams, own.name, &StreamStatus::name);
      if (stream == status.streams.end()) {
        status.streams.push_back(own);
      } else {
        add_passing_lane(*stream, own);
      }
    }
  }
  status.state = state_of(destination, status.streams);
  return status;
}

}  // namespace

SeriesView view_of(const Series& series) {
  SeriesView view{.current = static_cast<double>(series.open_count())};
  for (std::size_t index = 0; index < series.size(); ++index) {
    const Sample sample = series.sample(index);
    view.samples.push_back(sample.count);
    view.speed = sample.speed;
    view.acceleration = sample.acceleration;
  }
  return view;
}

AccountStatus status_of(const Turn& turn) {
  const Head& head = turn.head;
  AccountStatus status{destination_status(turn, head.main_slot()),
                       {},
                       values_of(turn.settings().policy),
                       head,
                       grid_of(turn)};
  std::optional<Millis>& paused_until_ms = status.head.preferences.paused_until_ms;
  if (paused_until_ms <= turn.now_ms) paused_until_ms.reset();
  for (std::uint32_t slot = 0; slot < head.destinations.size(); ++slot) {
    const bool is_in_use =
        pending_events(head, reader_bit(slot)) > 0 || !head.destinations[slot].choices.empty();
    if (head.takes_events(slot) || is_in_use)
      status.destinations.push_back(destination_status(turn, slot));
  }
  return status;
}

}  // namespace sumbucket
