#include "batching/forecast.h"

#include <algorithm>

namespace sumbucket {
namespace {

// Beyond these a clue says no more; a busy stream's own history is the better guide.
constexpr double kShortestGap = 0.01;
constexpr double kLongestGap = 30;
constexpr double kMostArrivals = 16;
constexpr double kMostLogOdds = 30;

// A history starts as if it had seen one gap outlast each band and this fraction end in it.
constexpr double kPriorEnded = 0.15;

// Covers every value of a stored count, so that damaged state cannot index past it.
constexpr auto kLogOfCount = [] {
  struct Logs {
    std::array<float, 256> ended;
    std::array<float, 256> outlasted;
  } logs{};
  for (int count = 0; count < 256; ++count) {
    logs.ended[count] = static_cast<float>(rough_log2(1 + count / kPriorEnded));
    logs.outlasted[count] = static_cast<float>(rough_log2(1 + count));
  }
  return logs;
}();

Tempo tempo_of(const Pace& pace, const Policy& policy) {
  const double gap =
      static_cast<double>(pace.last_gap_ms) / static_cast<double>(policy.email_cost_ms);
  return {1, rough_log2(std::min(gap, kLongestGap) + kShortestGap),
          rough_log2(std::clamp(pace.recent_arrivals, 1.0, kMostArrivals))};
}

// The last two gaps were within a sixteenth of each other, as a timer's are.
bool has_beat(const Pace& pace) {
  const auto [shorter_ms, longer_ms] = std::minmax(pace.last_gap_ms, pace.previous_gap_ms);
  return longer_ms != kNever && longer_ms - shorter_ms <= longer_ms / 16;
}

}  // namespace

Clues::Clues(const Pace& pace, const Policy& policy)
    : all_gaps_(pace.all_gaps),
      context_gaps_(pace.gaps_after_context[pace.context % kContextCount]),
      patience_(policy.patience),
      learning_(policy.learning),
      tempo_(tempo_of(pace, policy)),
      has_beat_(has_beat(pace)),
      beat_band_(has_beat_ ? band_of(pace.last_gap_ms, policy.email_cost_ms) : 0) {}

Habit Clues::habit(std::size_t band) const {
  return {kLogOfCount.ended[all_gaps_.ended[band]],
          kLogOfCount.outlasted[all_gaps_.outlasted[band]],
          kLogOfCount.ended[context_gaps_.ended[band]],
          kLogOfCount.outlasted[context_gaps_.outlasted[band]],
          has_beat_ && band == beat_band_ ? 1.0 : 0.0,
          has_beat_ && band < beat_band_ ? 1.0 : 0.0};
}

double Clues::chance_of_ending(std::size_t band, const ForecastWeights& weights) const {
  const Habit own = habit(band);
  double log_odds = 0;
  for (std::size_t i = 0; i < own.size(); ++i) log_odds += weights.habit[i] * own[i];
  log_odds *= learning_;
  for (std::size_t i = 0; i < tempo_.size(); ++i) log_odds += weights.tempo[band][i] * tempo_[i];
  const double odds = patience_ * rough_exp2(std::clamp(log_odds, -kMostLogOdds, kMostLogOdds));
  return odds / (1 + odds);
}

}  // namespace sumbucket
