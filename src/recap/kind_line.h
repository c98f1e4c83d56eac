#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "recap/excerpt.h"
#include "recap/novelty.h"
#include "recap/spread.h"

namespace sumbucket {

// What sets some events apart from the rest of their kind: one of these values, in this place.
struct Oddity {
  Place place = 0;
  std::vector<Hash64> hashes;
  std::string value;        // If it is a rare one.
  std::string lacks;        // If the rest were followed by titles of this pattern, and these not.
  std::uint64_t usual = 0;  // How many events lack the value, or how many values were so followed.

  void fields(auto& field) {
    field(1, place);
    field(2, hashes);
    field(3, "value", nullable(value));
    field(4, "lacks", nullable(lacks));
    field(5, "usual", usual);
  }
};

// The events of one kind and one level in a recap, or the odd ones among them.
struct KindLine {
  std::uint64_t count = 0;
  std::uint64_t first_position = 0;  // Among the recap's events.
  Millis first_ms = 0;
  Millis last_ms = 0;
  std::optional<Level> level;  // None if an event gave none.
  Excerpt example;             // The first.
  bool sounds_bad = false;     // By the example's title.
  bool was_new = false;        // In a table that format 2 first stored, which has no `novelty`.
  Novelty novelty;
  SameTitles titles;
  std::uint64_t personal_count = 0;  // Of what people did.
  std::optional<Oddity> oddity;
  std::vector<Variation> variations;
  std::vector<Pin> pins;

  std::uint32_t kind = 0;
  std::optional<Level> taken_level;  // None until the line is in use.
  std::uint32_t next = 0;            // Its kind's next line, or 0.
  // While counting.
  std::vector<Spread> spreads;       // By place.
  std::optional<Hash64> news_title;  // Of a new kind that the recap takes for this one.

  bool is_personal() const { return 2 * personal_count > count; }

  void fields(auto& field) {
    field(1, "count", count);
    field(2, first_position);
    field(3, "firstAtMs", first_ms);
    field(4, "lastAtMs", last_ms);
    field(5, "level", level);
    field(6, "example", example);
    field(7, sounds_bad);
    field(8, was_new);
    field("isNew", was_new || novelty.news == News::kNew);
    field(9, titles);
    field("isUniform", titles.are_same);
    field(10, personal_count);
    field("isPersonal", is_personal());
    field(11, "oddity", oddity);
    field(12, "values", variations);
    field(13, "only", pins);
    field(14, kind);
    field(15, taken_level);
    field(16, next);
    field(17, spreads);
    field(18, news_title);
    field(19, "novelty", novelty);
    field.require(level <= Level::kCritical);
  }
};

}  // namespace sumbucket
