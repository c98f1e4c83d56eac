#pragma once

#include <array>
#include <optional>
#include <vector>

#include "capacity/history.h"
#include "capacity/votes.h"

namespace sumbucket::capacity {

// The trend-following mode: decides each slot from the load up to the slot before.
//
// Six simple guesses at the change since then are blended, with weights fitted to how each has
// done so far. The margin is what would have covered all but `risk` of the last four weeks' slots,
// in units of the error to be expected at this time of day, and of late. The load is taken as the
// square root of the servers needed, on which scale counts vary evenly.
class Follower {
 public:
  Follower(const History& history, const Sizing& sizing);

  // Call it for slot 0, 1, 2 and so on. None where the load just before is unknown.
  std::optional<int> decide(int slot);

 private:
  static constexpr int kGuesses = 6;
  using Vector = std::array<double, kGuesses>;

  struct Forecast {
    Vector guesses{};
    double start = 0;  // The load that the guesses are changes to.
    double load = 0;
    double usual_error = 0;
    double scale = 0;  // 0 for a slot with no forecast.
    std::optional<double> error;
    double margin_needed = 0;
  };

  bool knows(int slot) const { return slot < learned_ && history_[slot].is_known; }
  Vector guess(int slot, int base) const;
  double change_on_like_days(int slot, int base) const;
  double usual_error(int slot) const;
  Vector weights() const;
  void learn(int slot);

  const History& history_;
  const Sizing& sizing_;
  std::vector<double> loads_;
  std::vector<Forecast> forecasts_;
  int learned_ = 0;  // Slots from here on are still in the future.
  int errors_seen_ = 0;
  double mean_error_ = 0;
  double unrest_ = 1;  // Recent errors over the usual ones.
  // The normal equations of the least-squares fit.
  std::array<Vector, kGuesses> products_{};
  Vector targets_{};
  Votes margins_;
};

}  // namespace sumbucket::capacity
