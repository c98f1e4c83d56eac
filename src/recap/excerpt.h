#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "base/time.h"
#include "recap/gist.h"

namespace sumbucket {

// An event as a recap lists it.
struct Excerpt {
  Millis at_ms = 0;
  std::string json;
  std::optional<Level> level;
  std::uint32_t kind = 0;  // The number of its line among the kinds; 0 for none.

  void fields(auto& field) {
    field(1, "atMs", at_ms);
    field(2, "json", json);
    field(3, "level", level);
    field(4, "kind", kind);
    field.require(level <= Level::kCritical);
  }
};

// Only when all the titles of a row are the same may its count stand beside one.
struct SameTitles {
  std::optional<Hash64> first;
  bool are_same = false;

  void add(Hash64 title) {
    are_same = !first || (are_same && title == first);
    if (!first) first = title;
  }

  void fields(auto& field) {
    field(1, first);
    field(2, are_same);
  }
};

}  // namespace sumbucket
