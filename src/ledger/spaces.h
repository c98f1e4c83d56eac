#pragma once

#include <cstdint>

#include "storage/record.h"

// Where an actor keeps its records. These numbers are part of the stored format.
namespace sumbucket {

inline constexpr Space kIdSegmentSpace = 1;
inline constexpr Space kFactSegmentSpace = 2;
inline constexpr Space kNoteRowSpace = 3;  // Log rows with a request's note and no events.

// An account's own.
inline constexpr Space kEmailSpace = 8;
inline constexpr Space kDigestSpace = 9;
inline constexpr Key kRulesKey = key_of(10, 0);
inline constexpr Space kKindTableSpace = 11;   // By email.
inline constexpr Space kStormKindsSpace = 12;  // Before layout 3.
inline constexpr Space kMemorySpace = 13;      // By stream.
inline constexpr Space kTimerSpace = 40;       // By time.
inline constexpr Space kAlertStateSpace = 41;  // By slot.
inline constexpr Key kFiltersKey = key_of(42, 0);
inline constexpr Key kTopicMarksKey = key_of(42, 1);
inline constexpr Key kFeedKey = key_of(42, 2);
inline constexpr Key kNoticesKey = key_of(42, 3);
inline constexpr Key kWatchesKey = key_of(42, 8);
inline constexpr Space kTimetableSpace = 50;       // Events for later, by their numbers.
inline constexpr Space kTimetableIndexSpace = 51;  // By a part of an id's, or a group's, hash.
inline constexpr Space kKeptItemSpace = 52;        // Feed items that outlast their emails.
inline constexpr Space kFirstLogSpace = 64;        // The logs, from here up.

// A topic's own.
inline constexpr Space kBacklogSpace = 16;
inline constexpr Space kSubscriberSpace = 17;

// An index shard's own.
inline constexpr Space kListingSpace = 24;
inline constexpr Space kUsageSpace = 25;
inline constexpr Space kPastUsageSpace = 26;  // One record: the sum of all closed slots.

// A shard of the memberships' own.
inline constexpr Space kMembershipSpace = 32;

// A webhook source's own.
inline constexpr Space kAlertPageSpace = 34;
inline constexpr Space kAlertEventSpace = 35;  // Two for each alert.

constexpr Space log_space(std::uint32_t log) { return kFirstLogSpace + log; }
constexpr std::uint32_t log_of(Key event) { return space_of(event) - kFirstLogSpace; }
constexpr Key email_key(std::uint64_t email) { return key_of(kEmailSpace, email); }

}  // namespace sumbucket
