#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sumbucket {

// ASCII letters only, whatever the locale.
constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

// Cuts UTF-8 in the middle, and marks the cut. `max_bytes` is at least 10.
std::string shortened(std::string_view text, std::size_t max_bytes);

}  // namespace sumbucket
