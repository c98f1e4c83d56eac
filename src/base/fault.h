#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sumbucket {

// An expected failure. The core returns these as values, as nothing may throw across to a host.
struct Fault {
  enum class Code : std::uint8_t { kInvalid, kNotFound, kConflict, kOverloaded, kDamaged };

  Code code = Code::kInvalid;
  std::string message;
  std::string field;  // The setting at fault, if one is.
};

constexpr std::string_view name_of(Fault::Code code) {
  switch (code) {
    case Fault::Code::kInvalid:
      return "invalid";
    case Fault::Code::kNotFound:
      return "not-found";
    case Fault::Code::kConflict:
      return "conflict";
    case Fault::Code::kOverloaded:
      return "overloaded";
    case Fault::Code::kDamaged:
      return "damaged";
  }
  return "unknown";
}

}  // namespace sumbucket
