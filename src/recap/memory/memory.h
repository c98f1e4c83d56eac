#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "recap/memory/identical.h"
#include "recap/memory/known_kinds.h"
#include "recap/memory/observation.h"

// What one stream knows to be normal, and the one detector of what is not. lookout.h says when it
// is shown the events.
namespace sumbucket {

// The share of recent events that were alone of their kind. It is the Good-Turing estimate of the
// chance that the next is of an unseen kind.
struct Singles {
  double events = 0;
  double singles = 0;
  double failures = 0;  // Among the singles.

  void fields(auto& field) {
    field(1, events);
    field(2, singles);
    field(3, failures);
  }
};

// Enough to know when a memory must next expire something, without reading it.
struct MemoryAges {
  Millis oldest_text_ms = kNever;
  Millis newest_ms = kNever;  // kNever if it is empty.

  Millis expiry_ms(Millis retention_ms) const;

  void fields(auto& field) {
    field(1, oldest_text_ms);
    field(2, newest_ms);
  }
};

// Stored in about 64 KB at most. Storing and reloading it changes no result.
class Memory {
 public:
  static constexpr Millis kLifeMs = 30 * kDayMs;
  static constexpr std::uint32_t kEventsPerLook = 5000;  // More titles would stall the host.

  // Takes in events, oldest first, and returns a judgement for each.
  std::vector<Judgement> look(std::span<const Observation> events, const OpenBuckets& buckets,
                              Millis now_ms);
  // Takes in events from the past, as if each had been told. One at kNever has no known time, and
  // counts in no rate.
  void learn(std::span<const Observation> events, Millis now_ms);
  // For an event that has been looked at, in a message of the events from `from_ms` to `to_ms`.
  Novelty novelty_of(const Titled& titled, const Shape& shape, std::optional<Level> level,
                     Millis from_ms, Millis to_ms) const;

  // Drops what is past its time, and with it the text that soon would be.
  void expire(Millis now_ms, Millis retention_ms);
  MemoryAges ages() const;
  // False if there is no such kind.
  bool forget(std::uint32_t number);
  const std::vector<KnownKind>& kinds() const { return kinds_.all; }

  void fields(auto& field) {
    field(1, since_ms_);
    field(2, lately_);
    field(3, long_run_);
    field(4, kinds_);
    field(5, identical_);
  }

 private:
  class Look;

  static constexpr double kLeastEvents = 10;  // Fewer show nothing to be normal.

  // Drops what no event from `next_ms` on can need.
  void move_on(Millis next_ms, Millis now_ms);
  bool is_worth_outliving_text() const;

  Millis since_ms_ = kNever;
  Singles lately_;
  Singles long_run_;
  KnownKinds kinds_;
  IdenticalEvents identical_;
};

}  // namespace sumbucket
