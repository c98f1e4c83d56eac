#include "policy/linger.h"

#include <algorithm>

#include "policy/fitted.h"

namespace sumbucket {
namespace {

// This many events make a burst a storm, and a spell long enough to judge by.
constexpr double kStormEvents = 20;

// Each gap is a bet. If the next event comes during the linger, it shares this email and saves one;
// either way the oldest event waits. This finds the linger with the greatest expected saving.
Millis best_bet_ms(const Pace& pace, const Policy& policy, Millis limit_ms,
                   const ForecastWeights& weights) {
  const auto chances = Clues(pace, policy).chances_of_ending(weights);
  const auto email_cost_ms = static_cast<double>(policy.email_cost_ms);
  const double limit = static_cast<double>(limit_ms) / email_cost_ms;
  double still_waiting = 1;
  double saving = 0;
  double best_saving = 0;
  std::size_t best_bands = 0;
  for (std::size_t band = 0; band < kBandCount && band_start(band) < limit; ++band) {
    double width = band_end(band) - band_start(band);
    double chance = chances[band];
    if (band_end(band) > limit) {
      chance *= (limit - band_start(band)) / width;
      width = limit - band_start(band);
    }
    // A gap that ends in the band takes half of it on average; any other takes all of it.
    saving += still_waiting * (chance - width * (1 - chance / 2));
    still_waiting *= 1 - chance;
    best_bands = saving > best_saving ? band + 1 : best_bands;
    best_saving = std::max(best_saving, saving);
  }
  if (best_bands == 0) return 0;
  return std::min(band_end_ms(best_bands - 1, policy.email_cost_ms), limit_ms);
}

// A sender in a storm may stall for seconds, or pause between batches, without having finished.
Millis shortest_linger_ms(const Pace& pace, const Policy& policy) {
  const Millis gap_ms = pace.last_gap_ms;
  const bool back_to_back = gap_ms < policy.email_cost_ms / 300;
  const bool storm = pace.burst_events >= kStormEvents && gap_ms <= policy.email_cost_ms / 10;
  return back_to_back || storm ? std::max(policy.email_cost_ms / 30, 2 * gap_ms) : 0;
}

// A long spell is over once it has been silent for far longer than it ever was before.
Millis longest_linger_ms(const Pace& pace, const Policy& policy) {
  if (pace.spell_events < kStormEvents) return kNever;
  return std::max(policy.email_cost_ms / 4, 4 * pace.spell_longest_gap_ms);
}

}  // namespace

Millis linger_ms(const Pace& pace, const Policy& policy, Millis opened_ms,
                 const ForecastWeights& weights) {
  const bool sparse =
      is_long_gap(pace.last_gap_ms, policy) && is_long_gap(pace.previous_gap_ms, policy);
  const Millis left_ms = opened_ms + policy.max_wait_ms - pace.last_arrival_ms;
  if (sparse || left_ms <= 0) return 0;
  const Millis limit_ms = std::min(left_ms, longest_linger_ms(pace, policy));
  return std::max(best_bet_ms(pace, policy, limit_ms, weights),
                  std::min(shortest_linger_ms(pace, policy), left_ms));
}

Millis linger_ms(const Pace& pace, const Policy& policy, Millis opened_ms) {
  return linger_ms(pace, policy, opened_ms, kFittedWeights);
}

}  // namespace sumbucket
