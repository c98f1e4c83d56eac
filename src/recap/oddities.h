#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kinds/kinds.h"
#include "recap/kind_line.h"

// Finding the odd ones out, by counts alone.
namespace sumbucket {

// Rare values in places that have few, rarest first; and any but the usual mark or exception.
std::vector<Oddity> rare_values_in(const KindLine& line);

// A value that the line has not had, in a place where it has had few.
std::optional<Oddity> unseen_state_in(const KindLine& line, const Places& places);

struct Unfollowed {
  std::uint32_t line = 0;
  Oddity oddity;
};

// Where most values of one line come again, as often and later, in another kind: those that do not.
// Of the hosts that went down, that is the one that did not come back.
std::vector<Unfollowed> unfollowed_values_in(std::span<const KindLine> lines, const Kinds& kinds);

}  // namespace sumbucket
