#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/turn/actor_turn.h"

namespace sumbucket {

struct Label {
  std::string name;
  std::string value;

  void fields(auto& field) {
    field(1, name);
    field(2, value);
  }
};

// Keeps a source's alerts from being told, for a while.
struct Silence {
  std::string id;
  Millis from_ms = 0;
  Millis until_ms = 0;
  std::string author;
  std::string comment;
  std::vector<Label> labels;        // Each must be there, and fit its pattern.
  std::vector<std::string> alerts;  // Sorted ids, of which it must have one. None is any.

  bool covers(std::string_view alert, std::span<const Label> its_labels, Millis now_ms) const;

  void fields(auto& field) {
    field(1, "id", id);
    field(2, "fromMs", from_ms);
    field(3, "untilMs", until_ms);
    field(4, "author", nullable(author));
    field(5, "comment", nullable(comment));
    field(6, "labels", dictionary(labels));
    field(7, "alerts", alerts);
  }
};

// It replaces its namesake. Both fail the turn if they cannot.
void add_silence(ActorTurn& turn, std::vector<Silence>& silences, const Silence& silence);
void remove_silence(ActorTurn& turn, std::vector<Silence>& silences, std::string_view id);

// For an account's silences too.
void check_silence_limits(ActorTurn& turn, std::size_t count, std::size_t bytes);
void refuse_unknown_silence(ActorTurn& turn);

// Returns when one next begins or ends.
Millis drop_ended(std::vector<Silence>& silences, Millis now_ms);

}  // namespace sumbucket
