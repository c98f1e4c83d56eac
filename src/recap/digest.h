#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "ledger/event_log.h"
#include "recap/kind_table.h"
#include "recap/line.h"
#include "recap/memory/recollection.h"
#include "recap/totals.h"

namespace sumbucket {

// How many events came in each of a row of equal spans, for the chart.
struct Activity {
  static constexpr Millis kBins = 24;

  static Activity between(Millis from_ms, Millis to_ms) {
    return {from_ms, std::max<Millis>(to_ms - from_ms, 0) / kBins + 1};
  }
  void add(Millis at_ms) { ++counts[std::clamp<Millis>((at_ms - from_ms) / bin_ms, 0, kBins - 1)]; }

  Millis from_ms = 0;
  Millis bin_ms = 1;
  std::array<std::uint32_t, kBins> counts{};

  void fields(auto& field) {
    field(1, "fromMs", from_ms);
    field(2, "binMs", bin_ms);
    field(3, "counts", counts);
    field.require(bin_ms > 0);
  }
};

// The one group, or the one alert, that all of an email's events are about.
struct Thread {
  std::string key;
  std::string subject;

  void fields(auto& field) {
    field(1, "key", key);
    field(2, "subject", subject);
  }
};

// What a recap says, made by reading its events: to learn their kinds, to count them, and again if
// that finds odd ones out. That happens when it is sent, not as they arrive, so that taking an
// event in costs the same however many are pending.
struct Digest {
  // With an excerpt of about 2 KB at most, these keep the stored form under 2 MB, kinds included.
  static constexpr std::size_t kMaxFacts = 200;
  static constexpr std::size_t kMaxGroups = 100;
  static constexpr std::size_t kMaxFolds = 60;
  static constexpr std::size_t kFoldsPerKind = 20;
  static constexpr std::size_t kCommentsPerLine = 5;
  static constexpr std::size_t kMaxComments = 250;
  static constexpr std::size_t kMaxActors = 25'000;
  static constexpr std::size_t kNamedActors = 3;
  static constexpr std::size_t kAlertsPerLine = 10;
  static constexpr std::size_t kMaxAlerts = 50;
  static constexpr std::size_t kMaxUrgent = 10;
  static constexpr std::size_t kFirstListed = 5;
  static constexpr std::size_t kNewestListed = 15;
  static constexpr std::size_t kActivityListed = 50;  // So few of people's doings are all listed.

  static Digest of(const EventRange& events, Millis oldest_ms, Millis newest_ms) {
    return {.unread = events,
            .activity = Activity::between(oldest_ms, newest_ms),
            .learner = KindLearner(),
            .events = events};
  }
  // One that an older release left half made lacks something, and starts again.
  bool is_resumable() const { return count > 0 && (learner || kinds.is_by_level()); }

  EventRange unread;
  Totals totals;
  Activity activity;
  Millis oldest_ms = kNever;
  Millis newest_ms = 0;
  std::vector<Line> facts;
  std::vector<Line> groups;
  // Of the events with neither a fact nor a group.
  std::vector<Excerpt> first;
  std::vector<Excerpt> newest;
  std::vector<Hash64> actors_seen;
  std::vector<Excerpt> urgent;         // The first few that `urgentPerHour` left in the recap.
  std::optional<KindLearner> learner;  // During the first reading.
  KindTable kinds;
  EventRange events;
  std::optional<Thread> thread;
  CommonTypes common_types;  // During the first reading.
  std::vector<Line> folds;   // What people did outside any group, by what it was done to.
  std::uint64_t count = 0;
  std::uint32_t comment_count = 0;
  bool is_recounting = false;
  bool is_done = false;

  void fields(auto& field) {
    field(1, unread);
    field(2, totals);
    field(3, activity);
    field(4, oldest_ms);
    field(5, newest_ms);
    field(6, facts);
    field(7, groups);
    field(8, first);
    field(9, newest);
    field(10, actors_seen);
    field(11, urgent);
    field(12, learner);
    field(13, kinds);
    field(14, events);
    field(15, common_types);
    field(16, thread);
    field(17, folds);
    field(18, count);
    field(19, comment_count);
    field(20, is_recounting);
  }
};

// `Digest::actors_seen`, while events are being taken in.
using ActorSet = std::unordered_set<Hash64>;

// The first reading, and its end.
void learn_event(Digest& digest, const LoggedEvent& event);
void finish_learning(Digest& digest);

// `is_alone`: it is the email's only event, and is kept in full.
void digest_event(Digest& digest, Millis at_ms, const LoggedEvent& event, bool is_alone,
                  ActorSet& actors, Recollection& recollection);

// Ends a count. Unless the digest is then done, the same events are to be counted again.
void finish_count(Digest& digest, ActorSet& actors);

// Reads one more page of `digest.unread`; every time, if that is all of it.
void digest_page(Store& store, Digest& digest, bool is_of_one, Recollection& recollection);

}  // namespace sumbucket
