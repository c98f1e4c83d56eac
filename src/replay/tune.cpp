#include "replay/tune.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "replay/compare.h"
#include "replay/cut.h"
#include "replay/optimum.h"

namespace sumbucket {
namespace {

using Arrivals = std::span<const Arrival>;
using Part = std::vector<Arrivals>;

constexpr std::uint64_t kFittedPercent = 70;
// A smaller fall in the cost ratio is not worth a setting.
constexpr double kMinGain = 0.001;
// Each round tries every tunable this factor above and below its best value so far.
constexpr std::array<double, 4> kStepFactors{1.6, 1.4, 1.2, 1.1};
constexpr std::size_t kReplayCount = 1 + kStepFactors.size() * kTunables.size() * 2 + 2;

bool is_decision(Arrivals arrivals, std::size_t i) {
  return i > 0 && arrivals[i].at_ms - arrivals[i - 1].at_ms < kQuietMs;
}

Millis split_time_ms(const Trace& trace) {
  std::vector<Millis> times_ms;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    const Arrivals arrivals = trace.arrivals(account);
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if (is_decision(arrivals, i)) times_ms.push_back(arrivals[i].at_ms);
    }
  }
  if (times_ms.empty()) return 0;
  const auto nth =
      times_ms.begin() + static_cast<std::ptrdiff_t>(times_ms.size() * kFittedPercent / 100);
  std::nth_element(times_ms.begin(), nth, times_ms.end());
  return *nth;
}

void add_account(Arrivals arrivals, Part& part, TunedPart& totals) {
  if (!arrivals.empty()) part.push_back(arrivals);
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    totals.events += arrivals[i].count;
    if (is_decision(arrivals, i)) ++totals.decisions;
  }
}

double total_cost(const Part& part, const Policy& policy,
                  void (*cut)(const Policy&, Arrivals, Cuts&)) {
  double cost = 0;
  Cuts cuts;
  for (const Arrivals arrivals : part) {
    cut(policy, arrivals, cuts);
    cost += cost_of(cuts, policy.email_cost_ms);
  }
  return cost;
}

// Two decimals, so that the printed setting is exactly the one that was measured.
double as_setting(double value, const Tunable& tunable) {
  const auto hundredths = static_cast<std::int64_t>(value * 100 + 0.5);  // NOLINT: never negative
  return std::clamp(static_cast<double>(hundredths) / 100, tunable.min, tunable.max);
}

// Lowers `best_cost`, which comes in as the cost of `best`, one tunable at a time.
template <class CostOf>
Policy descend(Policy best, double& best_cost, CostOf cost_of_policy) {
  for (const double factor : kStepFactors) {
    for (const Tunable& tunable : kTunables) {
      const double centre = best.*tunable.member;
      for (const double value : {centre * factor, centre / factor}) {
        Policy trial = best;
        trial.*tunable.member = as_setting(value, tunable);
        const double cost = cost_of_policy(trial);
        if (cost < best_cost) {
          best = trial;
          best_cost = cost;
        }
      }
    }
  }
  return best;
}

}  // namespace

Tuning tune(const Trace& trace, const Policy& start, const TuneProgress& on_progress) {
  Tuning result{.policy = start, .split_ms = split_time_ms(trace)};
  Part earlier;
  Part later;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    const Arrivals arrivals = trace.arrivals(account);
    std::size_t split = 0;
    while (split < arrivals.size() && arrivals[split].at_ms < result.split_ms) ++split;
    add_account(arrivals.first(split), earlier, result.fitted);
    add_account(arrivals.subspan(split), later, result.set_aside);
  }
  if (std::min(result.fitted.decisions, result.set_aside.decisions) < kMinTuningDecisions) {
    return result;
  }

  std::size_t replays = 0;
  const auto replay = [&](const Part& part, const Policy& policy) {
    const double cost = total_cost(part, policy, cut_by_policy);
    if (on_progress) on_progress(++replays, kReplayCount);
    return cost;
  };

  const double earlier_optimum = total_cost(earlier, start, cut_optimally);
  double cost = replay(earlier, start);
  result.fitted.ratio_before = cost / earlier_optimum;
  const Policy best =
      descend(start, cost, [&](const Policy& trial) { return replay(earlier, trial); });
  result.fitted.ratio_after = cost / earlier_optimum;

  const double later_optimum = total_cost(later, start, cut_optimally);
  result.set_aside.ratio_before = replay(later, start) / later_optimum;
  result.set_aside.ratio_after = replay(later, best) / later_optimum;

  const bool gained = result.set_aside.ratio_before - result.set_aside.ratio_after >= kMinGain;
  result.outcome = gained ? TuneOutcome::kImproved : TuneOutcome::kNoGain;
  if (gained) result.policy = best;
  return result;
}

}  // namespace sumbucket
