#pragma once

#include <algorithm>
#include <cstdint>

#include "base/hash.h"
#include "base/time.h"

namespace sumbucket {

// A host that dies mid-attempt delays the next one this long, unless the deployment says otherwise.
inline constexpr Millis kDefaultLeaseMs = 15 * kSecondMs;
inline constexpr Millis kLongestBackOffMs = 5 * kMinuteMs;

// The wait after `attempts` failures, doubling from a second. Half of it is random, so that those
// that failed together do not retry together.
inline Millis back_off_ms(std::uint32_t attempts, std::uint64_t jitter_seed) {
  const Millis ceiling_ms =
      std::min(kSecondMs << (std::clamp(attempts, 1U, 20U) - 1), kLongestBackOffMs);
  const std::uint64_t random = hash_of({}, jitter_seed + attempts);
  return ceiling_ms - static_cast<Millis>(random % static_cast<std::uint64_t>(ceiling_ms / 2));
}

}  // namespace sumbucket
