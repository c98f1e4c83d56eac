#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/address/preferences.h"
#include "ledger/event_log.h"
#include "ledger/id_set.h"

namespace sumbucket {

// An event as filters see it, on its way in or in a log.
struct Candidate {
  Millis at_ms = 0;
  std::string_view stream;
  std::string_view type;
  std::string_view json;
  bool is_urgent = false;
  std::optional<Hash64> id;
  std::optional<Hash64> group;
  Key key = 0;  // These two once it is logged.
  Readers readers = 0;
  // Those that heard of the alert which it ends. No silence keeps it from them.
  Readers awaited_by = 0;
  std::string_view category;
  std::optional<Key> feed_key;  // As in LoggedEvent.
};

// An event must meet every condition that is given, and any one item of a list meets it.
struct Match {
  std::vector<std::string> types;  // These two may have `*`.
  std::vector<std::string> streams;
  std::vector<MutedKind> kinds;  // Each up to its level.
  std::vector<Hash64> groups;    // These three are sorted.
  std::vector<Hash64> ids;
  std::vector<Key> keys;
  std::vector<EventRange> messages;
  bool is_urgent = false;
  bool is_inverted = false;  // It fits all the other events instead.
  std::vector<std::string> categories;

  bool fits(const Candidate& event) const;
  std::size_t size() const { return types.size() + groups.size() + ids.size() + messages.size(); }

  void fields(auto& field) {
    field(1, types);
    field(2, streams);
    field(3, kinds);
    field(4, groups);
    field(5, ids);
    field(6, keys);
    field(7, messages);
    field(8, is_urgent);
    field(9, is_inverted);
    field(20, categories);
  }
};

// Keeps the events that fit from some destinations.
struct Filter {
  Match match;
  Readers destinations = kAllReaders;
  Millis until_ms = kNever;  // It applies to the events that come by then.
  std::optional<Fate> fate;  // With none, they are not even counted there.
  // These are a silence's, which applies only to arrivals.
  Millis from_ms = 0;
  std::string silence_id;
  std::string listed;  // Opaque: as the API lists it.

  bool is_silence() const { return !silence_id.empty(); }
  bool applies_to(const Candidate& event) const {
    return from_ms <= event.at_ms && event.at_ms <= until_ms && match.fits(event);
  }

  void fields(auto& field) {
    field(1, match);
    field(2, destinations);
    field(3, until_ms);
    field(4, fate);
    field(5, from_ms);
    field(6, silence_id);
    field(7, listed);
    field.require(fate <= Fate::kSeen);
  }
};

using Filters = std::vector<Filter>;

struct Sifted {
  Readers counters = 0;              // Where the event counts,
  Readers readers = 0;               // where it goes,
  std::array<Fate, kSlots> fates{};  // and why not to the others.

  Fate first_fate(Readers among) const {
    return fates[std::min<std::size_t>(std::countr_zero(among), kSlots - 1)];
  }
  Fate first_fate() const { return first_fate(counters); }
};

// For each destination, the first filter that fits decides.
Sifted sift(const Filters& filters, Readers destinations, const Candidate& event);

}  // namespace sumbucket
