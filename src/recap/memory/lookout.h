#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "policy/stream.h"

namespace sumbucket {

// When a stream's memory is shown its events. The first of a bucket are read as they arrive, since
// they may be repeats. In a storm the rest are read twice a minute, so taking them in stays cheap.
struct Lookout {
  static constexpr Millis kPeriodMs = 30 * kSecondMs;

  // Whether an arrival now may be worth reading at once. `opens`: it finds a bucket empty.
  bool is_ready(Millis now_ms, bool opens) const {
    return !first_unread && (opens || now_ms - looked_ms >= kPeriodMs || now_ms < looked_ms);
  }
  // Whether it is, once `stream` has taken it. A large one is, only if it would else go unread.
  static bool is_pressing(std::size_t count, const Stream& stream, Millis now_ms) {
    constexpr std::size_t kFewEvents = 100;
    constexpr std::size_t kMostEvents = 10'000;
    return count <= (stream.bucket.promised || is_due(stream, now_ms) ? kMostEvents : kFewEvents);
  }

  // The events from `number` on are left for the next look.
  void put_off(std::uint64_t number, Millis now_ms, const Stream& stream, const Policy& policy) {
    if (!first_unread) first_unread = number;
    look_ms = std::min(look_ms, std::clamp(looked_ms + kPeriodMs, now_ms, now_ms + kPeriodMs));
    // Among repeats, no other deadline keeps the promise.
    if (stream.bucket.is_backing_off()) look_ms = std::min(look_ms, now_ms + policy.max_wait_ms);
  }
  void note_look(Millis now_ms) {
    first_unread.reset();
    looked_ms = now_ms;
    look_ms = new_types_ms = kNever;
  }

  // For `headsUp`, with each event. In a storm, a type that it has not had is read at once.
  void watch_type(std::uint32_t type_hash, Millis now_ms, bool is_after_quiet, bool is_in_storm) {
    constexpr std::size_t kMaxTypes = 100;
    if (storm_ms > now_ms || (is_after_quiet && storm_ms != now_ms)) {
      storm_ms = now_ms;
      types.clear();
    }
    if (type_hash == 0 || types.size() == kMaxTypes || std::ranges::count(types, type_hash) > 0)
      return;
    types.push_back(type_hash);
    if (is_in_storm) look_ms = new_types_ms = std::min(new_types_ms, now_ms);
  }

  std::optional<std::uint64_t> first_unread;  // In the stream's log.
  Millis looked_ms = -kPeriodMs;
  Millis look_ms = kNever;
  Millis storm_ms = kNever;
  Millis new_types_ms = kNever;
  std::vector<std::uint32_t> types;

  void fields(auto& field) {
    field(1, first_unread);
    field(2, looked_ms);
    if (first_unread) field(3, look_ms);
    field(4, types);
    if (types.empty()) return;
    field(5, storm_ms);
    field(6, new_types_ms);
  }
};

}  // namespace sumbucket
