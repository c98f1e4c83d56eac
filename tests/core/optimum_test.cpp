#include "replay/optimum.h"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <limits>

#include "timelines.h"

namespace sumbucket {
namespace {

using namespace timelines;

bool keeps_promises(const Cuts& cuts, const Arrivals& arrivals, const Policy& policy) {
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    const Millis wait_ms = cuts.emails[cuts.email_of_arrival[i]].sent_ms - arrivals[i].at_ms;
    const bool at_once = i == 0 || arrivals[i].at_ms - arrivals[i - 1].at_ms >= kQuietMs;
    if (wait_ms < 0 || wait_ms > (at_once ? 0 : policy.max_wait_ms)) return false;
  }
  return true;
}

// Tries every set of arrivals after which to send.
double brute_force_cost(const Arrivals& arrivals, const Policy& policy) {
  double best = std::numeric_limits<double>::infinity();
  const unsigned last_bit = 1U << (arrivals.size() - 1);
  Cuts cuts;
  for (unsigned sends = last_bit; sends < 2 * last_bit; ++sends) {
    cuts.clear();
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if ((sends >> i & 1) == 0) continue;
      cuts.add_run({arrivals[cuts.email_of_arrival.size()].at_ms, arrivals[i].at_ms}, i + 1);
    }
    if (keeps_promises(cuts, arrivals, policy)) {
      best = std::min(best, cost_of(cuts, policy.email_cost_ms));
    }
  }
  return best;
}

TEST_CASE("the optimum keeps the promises and costs what brute force finds") {
  constexpr std::array<Millis, 10> kGapsS{1, 20, 100, 299, 300, 301, 600, 899, 900, 2000};
  constexpr std::array<Millis, 4> kSettingsS{10, 300, 600, 1800};
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    synthetic::Random random(seed);
    const auto pick_ms = [&](const auto& seconds) {
      return seconds[static_cast<std::size_t>(random.uniform() * seconds.size())] * kSecondMs;
    };
    const Policy policy{pick_ms(kSettingsS), pick_ms(kSettingsS)};
    Arrivals arrivals{{-kHourMs}};
    while (arrivals.size() <= seed % 11) {
      arrivals.push_back({arrivals.back().at_ms + pick_ms(kGapsS)});
    }
    Cuts cuts;
    cut_optimally(policy, arrivals, cuts);
    REQUIRE(keeps_promises(cuts, arrivals, policy));
    REQUIRE(cost_of(cuts, policy.email_cost_ms) ==
            Catch::Approx(brute_force_cost(arrivals, policy)).epsilon(1e-12));
  }
}

TEST_CASE("the optimum sends the first event alone and cuts at gaps dearer than an email") {
  Cuts cuts;
  cut_optimally({}, at_seconds({0, 10, 70, 400, 430}), cuts);
  CHECK(cuts.email_of_arrival == std::vector<std::uint32_t>{0, 1, 1, 2, 2});
  CHECK(cost_of(cuts, 300 * kSecondMs) == Catch::Approx(3.3));
}

TEST_CASE("no arrivals make no emails") {
  Cuts cuts;
  cut_optimally({}, {}, cuts);
  CHECK(cuts.emails.empty());
}

}  // namespace
}  // namespace sumbucket
