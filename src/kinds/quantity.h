#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace sumbucket {

// A number as people write it, such as "$12,400.00", "-3" or "5000 ms".
struct Quantity {
  std::string_view currency;  // What stands before it,
  std::string_view unit;      // and after it.
  // Read with a decimal point, and with a decimal comma. "1,234" can be either, and "1.5" only one.
  std::array<std::optional<double>, 2> readings;
  bool has_separator = false;
};

std::optional<Quantity> read_quantity(std::string_view text);

}  // namespace sumbucket
