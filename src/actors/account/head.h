#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/account/destination.h"
#include "actors/account/seen_mark.h"
#include "actors/turn/actor_turn.h"
#include "actors/turn/overrides.h"
#include "delivery/email.h"
#include "delivery/notices.h"
#include "delivery/outbox.h"
#include "policy/storm.h"
#include "policy/stream.h"
#include "recap/news.h"

namespace sumbucket {

inline constexpr std::size_t kMaxStreams = 100;
// A fifth of what a Durable Object can hold, which leaves room for what `retention` keeps.
inline constexpr std::uint64_t kMaxPendingBytes = std::uint64_t{2} << 30;

// One destination's place in a log, with its bucket and its outbox slot. Its index in `Head::lanes`
// is reused once it is empty. A stream's urgent events and heads-ups pass its recap in logs of
// their own.
struct Lane {
  enum class Purpose : std::uint8_t { kRecap, kUrgent, kHeadsUp };

  std::string name;  // Of its stream; empty while the lane is free.
  Purpose purpose = Purpose::kRecap;
  Stream stream;
  StormWatch storm;
  std::uint64_t first_open_event = 0;  // The bucket holds the events from here to `next_event`,
  std::uint64_t next_event = 0;        // and the dropped ones.
  std::uint64_t open_bytes = 0;
  Dropped dropped;
  std::uint32_t stored_emails = 0;
  std::optional<Key> unswept;  // The bucket's rows from here on may hold a muted type.
  Lookout lookout;
  bool has_kind_memory = false;
  std::vector<std::uint64_t> news;  // As in Email.

  std::uint32_t slot = 0;                  // Of its destination.
  std::optional<std::uint32_t> other_log;  // As in EventRange.
  std::uint64_t first_kept = 0;            // Its stored emails have no event before this one,
  std::uint64_t kept_end = 0;              // and none from this one on.
  // Set once another lane has read the same log: see shared_log.h.
  std::optional<std::uint64_t> first_stored;

  std::uint64_t open_details() const { return stream.bucket.count - dropped.count; }

  void fields(auto& field) {
    field(1, name);
    if (name.empty()) return;
    field(2, purpose);
    field(3, stream);
    field(4, storm);
    field(5, first_open_event);
    field(6, next_event);
    field(7, open_bytes);
    field(8, dropped);
    field(9, stored_emails);
    field(10, unswept);
    field(11, lookout);
    field(12, has_kind_memory);
    field(13, news);
    field(14, slot);
    field(15, other_log);
    field(16, first_kept);
    field(17, first_stored);
    field(18, kept_end);
    field.require(first_open_event <= next_event && next_event >> kNumberBits == 0);
  }
};

// How far an account has come in a topic's backlog, so that a repeated delivery adds nothing.
struct TopicMark {
  Hash64 topic{};
  std::uint64_t next_position = 0;
  Millis at_ms = 0;

  void fields(auto& field) {
    field(1, topic);
    field(2, next_position);
    field(3, at_ms);
  }
};

// The one record that every operation on an account reads, and every change rewrites. It is also
// the destination in slot 0, which is email.
struct Head : ActorHead, Destination {
  static constexpr std::string_view kClassName = "account";

  bool address_is_own_id = false;  // Then it need not be kept: the next event brings it again.
  Preferences preferences;
  Overrides overrides;
  bool was_address_removed = false;  // Then it adopts no other.
  bool has_rules = false;
  std::string tenant;
  std::string locale;
  std::string data;                  // JSON of the app's own, for templates.
  std::vector<SeenMark> seen_marks;  // Oldest first,
  std::vector<FeedEntry> feed;       // as is this.

  std::vector<Destination> others;  // From slot 1.
  std::uint64_t unmailed = 0;       // Accepted events that only they took.
  std::vector<Lane> lanes;
  Outbox outbox;
  std::uint64_t next_email = 1;
  std::vector<TopicMark> topic_marks;  // Least recently used first.
  NoticeQueue notices;

  Millis oldest_settled_ms = kNever;  // No stored email was settled earlier.
  Millis tidy_after_ms = 0;           // Set when tidying met a damaged record.

  std::uint64_t reported_events = 0;  // How many the index has been told of.
  std::uint64_t reported_pending = 0;
  Millis report_due_ms = kNever;
  std::optional<Millis> reported_ms;

  Millis held_until_ms = 0;  // It met the hold, and looks again then.
  Millis served_ms = 0;      // When an attempt last began or ended.
  // A paced bucket that was closed ahead of its permit, as it was before.
  std::optional<Lane> reopenable;

  std::uint32_t slot_count() const { return static_cast<std::uint32_t>(others.size()) + 1; }
  Destination& destination(std::uint32_t slot) { return slot == 0 ? *this : others[slot - 1]; }
  const Destination& destination(std::uint32_t slot) const {
    return slot == 0 ? *this : others[slot - 1];
  }
  Destination& destination_of(std::uint32_t lane) { return destination(lanes[lane].slot); }
  bool has_others() const {
    return std::ranges::any_of(others,
                               [](const Destination& other) { return !other.name.empty(); });
  }
  // With nowhere else to go, events wait for an address.
  bool takes_events(std::uint32_t slot) const {
    return !destination(slot).address.empty() || (slot == 0 && !has_others());
  }
  // The destination that stands for the account in its status.
  std::uint32_t main_slot() const {
    std::uint32_t slot = 0;
    while (slot + 1 < slot_count() && !takes_events(slot)) ++slot;
    return slot;
  }
  std::optional<std::uint32_t> slot_named(std::string_view wanted) const {
    if (wanted == kEmailName) return 0;
    const auto found = std::ranges::find(others, wanted, &Destination::name);
    if (found == others.end()) return std::nullopt;
    return found - others.begin() + 1;
  }

  EventRange open_events(std::uint32_t index) const {
    const Lane& lane = lanes[index];
    return {index, lane.first_open_event, lane.next_event, lane.slot, lane.other_log};
  }
  std::uint32_t log_of_lane(std::uint32_t index) const {
    return lanes[index].other_log.value_or(index);
  }
  bool reads(std::uint32_t index, std::uint32_t log) const {
    return !lanes[index].name.empty() && log_of_lane(index) == log;
  }

  void fields(auto& field) {
    field(1, incarnation);
    field(2, recall);
    field(3, address);
    field(4, address_is_own_id);
    field(5, standing);
    field(6, preferences);
    field(7, overrides);
    field(8, has_rules);
    field(9, counters);
    field(10, lanes);
    field(11, outbox);
    field(12, next_email);
    field(13, ticket);
    field(14, urgent_ticket);
    field(15, topic_marks);
    field(16, oldest_settled_ms);
    field(17, tidy_after_ms);
    field(18, last_error);
    field(19, last_error_ms);
    field(20, reported_events);
    field(21, reported_pending);
    field(22, report_due_ms);
    field(23, alert_states);
    field(24, reported_ms);
    field(25, served_ms);
    field(26, reopenable);
    field(27, others);
    field(28, unmailed);
    field(29, choices);
    field(30, notices);
    field(31, tenant);
    field(32, locale);
    field(33, data);
    field(34, seen_marks);
    field(35, feed);
    field(36, was_address_removed);
    field(37, put_off_until_ms);
    field(38, held_until_ms);
    field.require(others.size() < kSlots && (!reopenable || reopenable->slot == 0));
    for (const Lane& lane : lanes) field.require(lane.slot <= others.size());
    field.require(standing <= Standing::kSuppressed);
    for (const OutboxEntry& entry : outbox)
      field.require(entry.lane < lanes.size() && entry.events.lane < lanes.size() &&
                    entry.events.slot <= others.size());
  }
};

inline std::uint64_t pending_events(const Head& head, std::uint32_t lane) {
  std::uint64_t pending = head.lanes[lane].stream.bucket.count;
  for (const OutboxEntry& entry : head.outbox)
    pending += entry.lane == lane ? entry.event_count : 0;
  return pending;
}

// An event counts once for each destination that it waits for.
inline std::uint64_t pending_events(const Head& head) {
  std::uint64_t pending = 0;
  for (const Lane& lane : head.lanes) pending += lane.stream.bucket.count;
  for (const OutboxEntry& entry : head.outbox) pending += entry.event_count;
  return pending;
}

inline std::uint64_t pending_for(const Head& head, std::uint32_t slot) {
  std::uint64_t pending = 0;
  for (const Lane& lane : head.lanes) pending += lane.slot == slot ? lane.stream.bucket.count : 0;
  for (const OutboxEntry& entry : head.outbox)
    pending += head.lanes[entry.lane].slot == slot ? entry.event_count : 0;
  return pending;
}

// In a storm, a bundle would be rewritten whole for each request.
inline bool expects_to_stay_small(const Head& head) { return pending_events(head) <= 8; }

}  // namespace sumbucket
