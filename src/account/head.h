#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "batching/policy_settings.h"
#include "batching/stream.h"
#include "delivery/outbox.h"
#include "ledger/id_ledger.h"
#include "ledger/totals.h"

namespace sumbucket {

inline constexpr std::size_t kMaxStreams = 100;
inline constexpr std::uint64_t kMaxPendingEvents = 2'000'000;

// A stream with its log. Its index in `Head::lanes` places the log, and is reused once it is empty.
struct Lane {
  std::string name;  // Empty while the lane is free.
  Stream stream;
  Totals open_totals;
  std::uint64_t first_open_event = 0;  // The bucket holds the events from here to `next_event`.
  std::uint64_t next_event = 0;
  std::uint32_t stored_emails = 0;
};

// Every accepted event is pending, or in exactly one of emailed, failed and expired.
struct Counters {
  std::uint64_t accepted = 0;
  std::uint64_t emailed = 0;
  std::uint64_t failed = 0;
  std::uint64_t expired = 0;
  std::uint64_t duplicates = 0;
  std::uint64_t emails = 0;
};

// The one record that every operation on an account reads, and every change rewrites.
struct Head {
  // Random, so that links and idempotency keys never carry over to a namesake after an erasure.
  Hash64 incarnation{};
  std::string address;
  bool address_is_own_id = false;  // Then it need not be kept: the next event brings it again.
  PolicyChanges policy;

  Counters counters;
  std::vector<Lane> lanes;
  IdLedger ids;
  Outbox outbox;
  std::uint64_t next_email = 1;

  Millis oldest_settled_ms = kNever;  // No stored email was settled earlier.
  Millis tidy_after_ms = 0;           // Set when tidying met a damaged record.
  std::string last_error;
  Millis last_error_ms = kNever;
};

template <class Archive>
void fields(Archive& archive, Lane& lane) {
  archive(lane.name);
  if (lane.name.empty()) return;
  archive(lane.stream, lane.open_totals, lane.first_open_event, lane.next_event,
          lane.stored_emails);
}

template <class Archive>
void fields(Archive& archive, Counters& counters) {
  archive(counters.accepted, counters.emailed, counters.failed, counters.expired,
          counters.duplicates, counters.emails);
}

template <class Archive>
void fields(Archive& archive, Head& head) {
  archive(head.incarnation, head.address, head.address_is_own_id, head.policy, head.counters,
          head.lanes, head.ids, head.outbox, head.next_email, head.oldest_settled_ms,
          head.tidy_after_ms, head.last_error, head.last_error_ms);
  for (const OutboxEntry& entry : head.outbox) archive.require(entry.lane < head.lanes.size());
}

inline std::uint64_t pending_events(const Head& head, std::uint32_t lane) {
  std::uint64_t pending = head.lanes[lane].stream.bucket.count;
  for (const OutboxEntry& entry : head.outbox)
    pending += entry.lane == lane ? entry.event_count : 0;
  return pending;
}

inline std::uint64_t pending_events(const Head& head) {
  std::uint64_t pending = 0;
  for (const Lane& lane : head.lanes) pending += lane.stream.bucket.count;
  for (const OutboxEntry& entry : head.outbox) pending += entry.event_count;
  return pending;
}

}  // namespace sumbucket
