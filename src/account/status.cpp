#include "account/status.h"

#include <algorithm>

namespace sumbucket {
namespace {

StreamStatus stream_status(const Turn& turn, std::uint32_t lane_index) {
  const Head& head = turn.head;
  const Lane& lane = head.lanes[lane_index];
  const Bucket& bucket = lane.stream.bucket;
  StreamStatus status{.name = lane.name,
                      .pending = pending_events(head, lane_index),
                      .bucket_size = expected_bucket_size(lane.stream, turn.policy, turn.now_ms),
                      .series = lane.stream.series};
  status.series.advance(turn.now_ms, status.pending > 0);
  if (status.series.live())
    status.events_per_minute = events_per_minute(lane.stream.pace, turn.now_ms);

  const auto entry = std::ranges::find(head.outbox, lane_index, &OutboxEntry::lane);
  if (status.pending == 0) {
    status.reason = "idle";
  } else if (head.address.empty()) {
    status.reason = "no-address";
  } else if (entry != head.outbox.end()) {
    status.reason = entry->error.empty() ? "sending" : "retrying";
    status.error = entry->error;
    status.next_send_ms = entry->leased ? turn.now_ms : std::max(entry->due_ms, turn.now_ms);
  } else {
    status.reason = name_of(bucket.reason);
    status.next_send_ms = std::max(bucket.due_ms, turn.now_ms);
  }
  return status;
}

}  // namespace

AccountStatus status_of(const Turn& turn) {
  AccountStatus status{.pending = pending_events(turn.head)};
  for (std::uint32_t lane = 0; lane < turn.head.lanes.size(); ++lane) {
    if (turn.head.lanes[lane].name.empty()) continue;
    const StreamStatus& stream = status.streams.emplace_back(stream_status(turn, lane));
    status.next_send_ms = std::min(status.next_send_ms, stream.next_send_ms);
  }
  return status;
}

}  // namespace sumbucket
