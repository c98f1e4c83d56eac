#pragma once

#include <cstdio>
#include <cstdlib>

namespace sumbucket::fuzz {

// libFuzzer saves the input that ends the process.
inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "Not so: %s\n", claim);
  std::abort();
}

}  // namespace sumbucket::fuzz
