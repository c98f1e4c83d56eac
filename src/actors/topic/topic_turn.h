#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "actors/turn/actor_turn.h"

// A topic keeps each published batch, once, in a backlog, until every subscriber has had it.
// Subscribers are kept in rosters: pages in account order, each delivered to as one wave.
namespace sumbucket {

inline constexpr std::uint64_t kMaxSubscribers = 100'000;
inline constexpr std::uint64_t kMaxBacklogEvents = 2'000'000;
inline constexpr std::uint64_t kMaxBacklogBytes = std::uint64_t{2} << 30;
inline constexpr std::uint64_t kNoPosition = std::numeric_limits<std::uint64_t>::max();

// What the head knows of a roster: enough to tell, without reading it, whether it has work.
struct RosterEntry {
  std::string first_account;  // It lists the accounts from here to the next entry's.
  std::uint64_t number = 0;
  std::uint32_t size = 0;
  std::uint32_t failing = 0;
  std::uint64_t least_cursor = kNoPosition;
  std::uint64_t least_free_cursor = kNoPosition;  // Among those that are not busy.
  Millis busy_until_ms = kNever;                  // The earliest.

  void fields(auto& field) {
    field(1, first_account);
    field(2, number);
    field(3, size);
    field(4, failing);
    field(5, least_cursor);
    field(6, least_free_cursor);
    field(7, busy_until_ms);
  }
};

struct TopicCounters {
  std::uint64_t accepted = 0;
  std::uint64_t duplicates = 0;
  std::uint64_t unchanged = 0;
  std::uint64_t deliveries = 0;

  void fields(auto& field) {
    field("accepted", accepted);
    field("duplicates", duplicates);
    field("unchanged", unchanged);
    field("deliveries", deliveries);
  }
};

struct TopicHead : ActorHead {
  static constexpr std::string_view kClassName = "topic";

  TopicCounters counters;
  std::uint64_t first_position = 0;  // The backlog has the events from here to `next_position`.
  std::uint64_t next_position = 0;
  std::uint64_t backlog_bytes = 0;
  std::vector<RosterEntry> rosters;
  std::uint64_t rosters_made = 0;
  std::uint32_t next_roster = 0;  // Waves go round, so that a busy topic starves no roster.
  Millis wave_until_ms = 0;       // A lease on the one wave that may be under way.
  std::uint64_t waves_begun = 0;
  bool has_told_members = false;  // Format 1 kept no memberships.
  Millis tell_again_ms = 0;
  std::string told_through;           // An account, while the telling is under way.
  std::uint64_t position_offset = 0;  // Added to the positions that accounts are told.

  void fields(auto& field) {
    field(1, incarnation);
    field(2, recall);
    field(3, counters.accepted);
    field(4, counters.duplicates);
    field(5, counters.unchanged);
    field(6, counters.deliveries);
    field(7, first_position);
    field(8, next_position);
    field(9, backlog_bytes);
    field(10, rosters);
    field(11, rosters_made);
    field(12, next_roster);
    field(13, wave_until_ms);
    field(14, waves_begun);
    field(15, has_told_members);
    field(16, tell_again_ms);
    field(17, told_through);
    field(18, position_offset);
  }
};

// One operation on one topic.
struct TopicTurn : ActorTurn {
  TopicTurn(const TurnInput& input, RecallCache& cache);

  TopicHead head;
};

std::uint64_t subscriber_count(const TopicHead& head);
std::uint64_t failing_count(const TopicHead& head);

// The first position that some subscriber has not had.
std::uint64_t first_needed_position(const TopicHead& head);

// When the roster next has someone to deliver to.
Millis roster_due_ms(const TopicTurn& turn, const RosterEntry& roster);

Commit commit(TopicTurn& turn);

}  // namespace sumbucket
