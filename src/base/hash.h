#pragma once

#include <cstdint>
#include <string_view>

namespace sumbucket {

// XXH64. Hashes are stored, so the function can never change.
std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

// What the policy knows of an event's type; 0 when it has none.
inline std::uint32_t type_hash_of(std::string_view type) {
  return type.empty() ? 0 : static_cast<std::uint32_t>(hash_of(type)) | 1U;
}

}  // namespace sumbucket
