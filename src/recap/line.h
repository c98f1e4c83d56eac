#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "recap/excerpt.h"

namespace sumbucket {

// The start and the end of what somebody wrote.
struct Comment {
  std::string name;
  std::string text;

  void fields(auto& field) {
    field(1, "name", name);
    field(2, "text", text);
  }
};

// The events that share a row: those of one fact, or like ones of one group or about one thing.
struct Line {
  Hash64 key{};
  std::uint64_t count = 0;
  Excerpt newest;
  std::vector<std::string> actors;  // The first few.
  std::uint64_t actor_count = 0;    // Distinct ones.
  bool has_more_actors = false;     // Than could be told apart.
  std::vector<Excerpt> alerts;      // The first few, in a group of alerts.
  bool is_urgent = false;
  SameTitles titles;
  std::vector<Comment> comments;  // The newest few, oldest first.

  void fields(auto& field) {
    field(1, key);
    field(2, "count", count);
    field(3, "newest", newest);
    field(4, "actors", actors);
    field(5, "actorCount", actor_count);
    field(6, "hasMoreActors", has_more_actors);
    field(7, "alerts", alerts);
    field(8, "isUrgent", is_urgent);
    field(9, titles);
    field("isUniform", titles.are_same);
    field(10, "comments", comments);
  }
};

}  // namespace sumbucket
