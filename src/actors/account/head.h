#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/account/destination/destination.h"
#include "actors/account/filter/filter.h"
#include "actors/account/memory/remembered.h"
#include "actors/account/timer/timers.h"
#include "actors/account/timer/watch.h"
#include "actors/turn/actor_turn.h"
#include "actors/turn/overrides.h"
#include "delivery/notices.h"
#include "delivery/outbox.h"
#include "policy/stream.h"

namespace sumbucket {

inline constexpr std::size_t kMaxStreams = 100;

// A fifth of what a Durable Object can store, which leaves room for what `retention` keeps.
inline constexpr std::uint64_t kMaxPendingBytes = std::uint64_t{2} << 30;

// A feed's newest item of a stream, which takes in the next bucket if that opens soon enough.
struct GrowingItem {
  std::uint64_t number = 0;
  Key first_event = 0;
  std::uint64_t count = 0;
  Millis oldest_ms = 0;
  Millis newest_ms = 0;
  Millis shown_ms = 0;

  void fields(auto& field) {
    field(1, number);
    field(2, first_event);
    field(3, count);
    field(4, oldest_ms);
    field(5, newest_ms);
    field(6, shown_ms);
  }
};

// One destination's place in a log, with its bucket and its place in the outbox. Its index in
// `Head::lanes` is reused once it is empty. What passes a stream's recap has a log of its own.
// All streams share the logs of the last three purposes, under the default stream's name.
struct Lane {
  enum class Purpose : std::uint8_t {
    kRecap,
    kUrgent,
    kHeadsUp,
    kNow,
    kDaily,
    kWeekly,
    kTransactional
  };

  std::string name;  // Of its stream; empty while the lane is free.
  Purpose purpose = Purpose::kRecap;
  Stream stream;
  HeadsUp storm;
  std::uint64_t first_open_event = 0;  // The bucket has the events from here to `next_event`,
  std::uint64_t next_event = 0;        // and the dropped ones.
  std::uint64_t open_bytes = 0;
  Dropped dropped;
  std::uint32_t stored_emails = 0;
  std::optional<Key> unswept;  // The bucket's rows from here on have yet to be swept.

  std::uint32_t slot = 0;                  // Of its destination.
  std::optional<std::uint32_t> other_log;  // As in EventRange.
  std::uint64_t first_kept = 0;            // Its stored emails have no event before this one,
  std::uint64_t kept_end = 0;              // and none from this one on.
  // Set once another lane has read the same log: see log/log.h.
  std::optional<std::uint64_t> first_stored;
  std::optional<Key> unsorted;  // The bucket's rows from here on may belong in other lanes now.
  std::optional<GrowingItem> item;

  // Its messages go to the front of every queue.
  bool is_urgent() const { return purpose == Purpose::kUrgent || is_transactional(); }
  bool is_transactional() const { return purpose == Purpose::kTransactional; }
  bool is_digest() const { return purpose == Purpose::kDaily || purpose == Purpose::kWeekly; }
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
    // Tags 11 to 13 are retired.
    field(14, slot);
    field(15, other_log);
    field(16, first_kept);
    field(17, first_stored);
    field(18, kept_end);
    field(30, unsorted);
    field(31, item);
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

// A message in the feed. Its content is with its Email.
struct FeedEntry {
  std::uint64_t number = 0;
  std::optional<EventRange> unseen;     // Its events, until it is seen.
  std::optional<Millis> kept_until_ms;  // Set once its Email is gone: it then has a record itself.

  void fields(auto& field) {
    field(1, number);
    field(2, unseen);
    field(3, kept_until_ms);
  }
};

// The events that wait for their time: see timer/timetable.h.
struct TimetableSize {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::uint64_t last_number = 0;

  void fields(auto& field) {
    field(1, count);
    field(2, bytes);
    field(3, last_number);
  }
};

// The one record that every operation on an account reads, and every change rewrites.
struct Head : ActorHead {
  static constexpr std::string_view kClassName = "account";
  // Its tag was email's standing, from 0 to 2, so an earlier release refuses this head.
  static constexpr std::uint32_t kLayout = 3;

  std::uint32_t layout = kLayout;

  // Settings.
  bool address_is_own_id = false;    // Then it need not be kept: the next event brings it again.
  bool was_address_removed = false;  // Then it adopts no other.
  Preferences preferences;
  Overrides overrides;
  bool has_rules = false;
  std::string tenant;
  std::string locale;
  std::string data;                      // JSON of the app's own, for templates.
  std::optional<Hash64> defaults_stamp;  // Of the default destinations that it last followed.
  std::vector<std::string> declined_defaults;
  bool was_opened_for_feed = false;  // It is kept, since a token works only while it is there.

  std::vector<Destination> destinations;  // By slot.
  std::vector<Lane> lanes;
  Outbox outbox;
  std::uint64_t next_email = 1;
  Millis served_ms = 0;  // When an attempt last began or ended.
  Waits waits;           // Of all destinations.
  Timers timers;
  Table<Filters> filters;                     // Oldest first.
  Millis filters_until_ms = kNever;           // None of them ends earlier.
  Table<std::vector<TopicMark>> topic_marks;  // Least recently used first.
  Table<std::vector<FeedEntry>> feed;         // Oldest first.
  Table<NoticeQueue> notices;
  Table<std::vector<Watch>> watches;
  std::optional<TimetableSize> timetable;
  // New logs are numbered from here, so that no key that an event's `feed_key` names comes again.
  std::optional<std::uint64_t> first_free_event;
  std::vector<Remembered> memories;

  Millis oldest_settled_ms = kNever;  // No stored email was settled earlier.
  Millis tidy_after_ms = 0;           // Set when tidying met a damaged record.
  std::string last_error;             // One that concerns the whole account.
  Millis last_error_ms = kNever;

  std::uint64_t accepted = 0;
  std::uint64_t reported_events = 0;  // How many of those the index has been told of.
  std::uint64_t reported_pending = 0;
  std::optional<Millis> reported_ms;

  // The one that the account's `email` setting addresses. It is never removed.
  Destination& email() { return destinations[kEmailSlot]; }
  const Destination& email() const { return destinations[kEmailSlot]; }
  std::uint32_t slot_of(const OutboxEntry& entry) const { return lanes[entry.lane].slot; }
  Destination& destination_of(const OutboxEntry& entry) { return destinations[slot_of(entry)]; }
  // Transactional mail passes an opt-out.
  Standing standing_of(const Lane& lane) const;
  std::uint64_t scheduled_count() const { return timetable ? timetable->count : 0; }
  std::optional<std::uint32_t> slot_named(std::string_view name) const;
  bool has_several_destinations() const;
  std::size_t feed_count() const;
  // With nowhere else to go, events wait for an address.
  bool takes_events(std::uint32_t slot) const;
  // The destination that stands for the account in its status.
  std::uint32_t main_slot() const;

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
  // A destination's buckets and unsettled emails, in the order of their keys.
  std::vector<EventRange> pending_ranges(std::uint32_t slot) const;
  // Whether every slot and lane that it names is there.
  bool is_sound() const;

  // The tags that are missing here belong to migration.cpp.
  void fields(auto& field) {
    field(1, incarnation);
    field(2, recall);
    field(4, address_is_own_id);
    field(5, layout);
    field(6, preferences);
    field(7, overrides);
    field(8, has_rules);
    field(10, lanes);
    field(11, outbox);
    field(12, next_email);
    field(16, oldest_settled_ms);
    field(17, tidy_after_ms);
    field(18, last_error);
    field(19, last_error_ms);
    field(20, reported_events);
    field(21, reported_pending);
    field(24, reported_ms);
    field(25, served_ms);
    field(31, tenant);
    field(32, locale);
    field(33, data);
    field(36, was_address_removed);
    field(39, destinations);
    field(40, accepted);
    field(41, waits.all);
    field(42, timers);
    field(43, filters);
    field(44, filters_until_ms);
    field(45, topic_marks);
    field(46, feed);
    field(47, notices);
    field(50, timetable);
    field(51, first_free_event);
    field(52, defaults_stamp);
    field(53, declined_defaults);
    field(54, was_opened_for_feed);
    if (has_rules) field(60, watches);
    field(70, memories);
    field.require(layout < kLayout || (layout == kLayout && is_sound()));
  }
};

// Completes a head of an earlier layout, from the bytes that it was read from.
void migrate(Store& store, std::string_view bytes, Head& head);

// An event counts once for each of the destinations that it waits for.
std::uint64_t pending_events(const Head& head, Readers destinations = kAllReaders);

// In a storm, a bundle would be rewritten whole for each request.
inline bool expects_to_stay_small(const Head& head) { return pending_events(head) <= 8; }

}  // namespace sumbucket
