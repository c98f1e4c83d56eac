#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "policy/gap_history.h"
#include "policy/pace.h"
#include "policy/policy.h"

namespace sumbucket {

// The forecast is a logistic regression. It gives the odds that the next gap, having lasted to the
// start of a band, ends in that band: their log2 is a weighted sum of clues.

// What the stream is doing now: a constant 1, the last gap and the count of recent arrivals.
using Tempo = std::array<float, 3>;

// What the stream's past says of one band: the gaps that ended in it and that outlasted it, the
// same two for this context alone, and whether a steady beat ends in it or outlasts it.
using Habit = std::array<float, 6>;

struct ForecastWeights {
  std::array<Tempo, kBandCount> tempo;
  Habit habit;  // The same for every band.
};

// log2 and exp2 as straight lines between powers of two, read off the bits of a float. Math
// libraries round differently, and every build must decide alike.
constexpr float rough_log2(float x) {
  return static_cast<float>(std::bit_cast<std::int32_t>(x)) * 0x1p-23F - 127;
}
constexpr float rough_exp2(float x) {
  return std::bit_cast<float>(static_cast<std::int32_t>((x + 127) * 0x1p23F));
}

// The clues that a Pace gives after an arrival. The Pace must outlive it.
class Clues {
 public:
  Clues(const Pace& pace, const Policy& policy);

  const Tempo& tempo() const { return tempo_; }
  Habit habit(std::size_t band) const;

  // For each band, the chance that the next gap ends in it, given that it reaches it.
  std::array<float, kBandCount> chances_of_ending(const ForecastWeights& weights) const;

 private:
  const GapHistory& all_gaps_;
  const GapHistory& context_gaps_;
  float patience_;
  float learning_;
  Tempo tempo_;
  bool has_beat_;
  std::size_t beat_band_;
};

}  // namespace sumbucket
