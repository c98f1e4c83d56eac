#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "ledger/event_log.h"
#include "policy/stream.h"
#include "recap/gist.h"
#include "recap/novelty.h"

namespace sumbucket {

// An event, as a stream's memory takes it.
struct Observation {
  Millis at_ms = 0;
  Titled titled;
  std::optional<Level> level;
  std::string_view url;
  Readers readers = kEmailReader;
  bool may_wait = true;  // What is urgent, and the news of a fact or an alert, is never a repeat.
};

// What the memory made of one.
struct Judgement {
  std::optional<News> news;  // Only for the event that is the news.
  bool is_new_type = false;  // To its storm.
  bool is_failure = false;
  // The destinations that have had three messages of this very event, and of its kind.
  Readers identical = 0;
  Readers routine = 0;

  // What follows for one destination's bucket.
  Finding finding(std::uint32_t slot, const Policy& policy) const;
};

// Where the events are when they are read.
struct OpenBuckets {
  void add(std::uint32_t slot, const Stream& stream) {
    if (stream.bucket.count > 0) openings.push_back({stream.bucket.opened_ms, reader_bit(slot)});
    if (stream.last_opened_ms) openings.push_back({*stream.last_opened_ms, reader_bit(slot)});
  }
  // The destinations that have the two in different messages.
  Readers parting(Millis earlier_ms, Millis later_ms) const {
    Readers readers = 0;
    for (const auto& [at_ms, reader] : openings)
      readers |= earlier_ms < at_ms && at_ms <= later_ms ? reader : 0;
    return readers;
  }

  std::vector<std::pair<Millis, Readers>> openings;
  // For `headsUp`: the events from `new_types_ms` on may have a type that the storm has not had.
  Millis storm_ms = kNever;
  Millis new_types_ms = kNever;
};

}  // namespace sumbucket
