#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sumbucket {

// Signed numbers from messages and records are clamped to this size. A double represents them
// exactly, and a sum of a thousand does not overflow.
inline constexpr std::int64_t kMaxWhole = std::int64_t{1} << 53;

// Rounds towards 0. Unlike a cast it is defined for every double: one that is too large gives the
// nearest that fits, and NaN gives 0.
template <class T>
constexpr T to_whole(double number) {
  constexpr double kMost =
      std::min(static_cast<double>(std::numeric_limits<T>::max()), double{kMaxWhole});
  const double clamped = std::clamp(number, std::is_signed_v<T> ? -kMost : 0, kMost);
  return clamped <= kMost ? static_cast<T>(clamped) : 0;
}

}  // namespace sumbucket
