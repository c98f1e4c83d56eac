#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/time.h"
#include "storage/archive.h"

namespace sumbucket {

// Covers the three days for which Stripe retries a webhook, with a margin.
inline constexpr Millis kIdLifetimeMs = 76 * kHourMs;
inline constexpr std::size_t kMaxIds = 100'000;

// What became of an event, for the delivery log. The numbers are stored.
enum class Fate : std::uint8_t {
  kLogged,
  kUnchanged,
  kCancelled,
  kMuted,
  kUnsubscribed,
  kSuppressed,
  kSeen
};

// A fate rides in the top bits of the id's hash, where it takes no room.
inline constexpr int kIdBits = 61;

constexpr Hash64 with_fate(Hash64 id, Fate fate) {
  const std::uint64_t bits = static_cast<std::uint64_t>(id) & ((std::uint64_t{1} << kIdBits) - 1);
  return Hash64{bits | static_cast<std::uint64_t>(fate) << kIdBits};
}

constexpr Fate fate_of(Hash64 id) {
  return static_cast<Fate>(static_cast<std::uint64_t>(id) >> kIdBits);
}

struct Sighting {
  Hash64 id{};  // With its fate.
  Millis at_ms = 0;

  void fields(auto& field) {
    field(1, id);
    field(2, at_ms);
  }
};

// The kMaxIds most recently seen ids of one account. Feeding it the same sightings in the same
// order rebuilds it exactly, which is how it is loaded.
class IdSet {
 public:
  // The last sighting of `id`; null unless that was less than kIdLifetimeMs ago.
  const Sighting* find(Hash64 id, Millis now_ms) const;
  void remember(Sighting sighting);

  // The last sighting of each id that has not expired, least recent first.
  std::vector<Sighting> live(Millis now_ms) const;
  std::size_t size() const { return size_; }
  std::size_t memory_bytes() const;

 private:
  static constexpr std::uint32_t kFreeSlot = 0xFFFFFFFF;

  std::size_t slot_of(Hash64 id) const;
  bool is_last_sighting(std::size_t index) const;
  void rebuild();

  // Sightings in order. Those before `oldest_` were pushed out, and a repeat outdates an earlier
  // one; `rebuild` clears both away, so the table needs no deletion.
  std::vector<Sighting> log_;
  std::size_t oldest_ = 0;
  std::size_t size_ = 0;
  // Open addressing: each slot has the index in `log_` of an id's last sighting.
  std::vector<std::uint32_t> slots_;
};

}  // namespace sumbucket
