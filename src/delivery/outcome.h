#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.h"

namespace sumbucket {

// How an attempt to send ended.
struct Outcome {
  // The numbers are stored.
  enum class Kind : std::uint8_t {
    kSent,
    kRetry,    // A passing fault.
    kRefused,  // No retry can deliver this email.
    kLimited,  // The provider asks for a pause.
    kHeld,     // The operator has something to fix.
  };
  static constexpr std::array<std::string_view, 5> kKindNames{"sent", "retry", "refused", "limited",
                                                              "held"};

  std::uint64_t number = 0;
  std::uint32_t attempt = 0;
  Kind kind = Kind::kSent;
  std::string text;  // What the provider said, or what went wrong.
  Millis retry_after_ms = 0;
  Millis took_ms = 0;
};

}  // namespace sumbucket
