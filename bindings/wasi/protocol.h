#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/time.h"
#include "policy/policy.h"

// The text that `sumbucket-decide` reads and writes; docs/wasi.md describes it.
namespace sumbucket::wasi {

struct Input {
  enum class What : std::uint8_t { kNothing, kEvent, kTick, kBad };

  What what = What::kNothing;
  Millis at_ms = 0;
  std::string_view account;
  std::string_view type;
  std::string_view complaint;  // For kBad.
};

// The views point into `line`.
Input parse_line(std::string_view line);

// Applies `NAME=VALUE` arguments to `policy`, or says what is wrong with them.
std::optional<std::string> parse_policy(std::span<char* const> arguments, Policy& policy);

// Seconds, with up to three decimals.
std::string format_time(Millis at_ms);

}  // namespace sumbucket::wasi
