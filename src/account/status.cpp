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
                      .bucket_size = expected_bucket_size(
                          lane.stream, turn.settings(lane.name).policy, turn.now_ms),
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

// A stream's urgent events and heads-ups show in it only while they are pending.
void add_passing_lane(StreamStatus& stream, const StreamStatus& passing) {
  if (passing.pending > 0 && (stream.pending == 0 || passing.next_send_ms < stream.next_send_ms)) {
    stream.next_send_ms = passing.next_send_ms;
    stream.reason = passing.reason;
    stream.error = passing.error;
  }
  stream.pending += passing.pending;
}

}  // namespace

AccountStatus status_of(const Turn& turn) {
  const std::vector<Lane>& lanes = turn.head.lanes;
  AccountStatus status{.pending = pending_events(turn.head)};
  for (const Lane::Kind kind : {Lane::Kind::kRecap, Lane::Kind::kUrgent, Lane::Kind::kHeadsUp}) {
    for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
      if (lanes[lane].name.empty() || lanes[lane].kind != kind) continue;
      const StreamStatus own = stream_status(turn, lane);
      status.next_send_ms = std::min(status.next_send_ms, own.next_send_ms);
      const auto stream = std::ranges::find(status.streams, own.name, &StreamStatus::name);
      if (stream == status.streams.end()) {
        status.streams.push_back(own);
      } else {
        add_passing_lane(*stream, own);
      }
    }
  }
  return status;
}

}  // namespace sumbucket
