#pragma once

#include <cstdint>

#include "storage/record.h"

// Where an account keeps each kind of record. These numbers are part of the stored format.
namespace sumbucket {

inline constexpr Space kIdSegmentSpace = 1;
inline constexpr Space kIdRowSpace = 2;  // Log rows of requests that brought only repeated ids.
inline constexpr Space kEmailSpace = 3;
inline constexpr Space kFirstLogSpace = 64;  // One log for each lane, from here up.

constexpr Space log_space(std::uint32_t lane) { return kFirstLogSpace + lane; }
constexpr Key email_key(std::uint64_t email) { return key_of(kEmailSpace, email); }

}  // namespace sumbucket
