#include "policy/pace.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>

#include "policy/forecast.h"
#include "timelines.h"

namespace sumbucket {
namespace {

using namespace timelines;
using Catch::Approx;

Pace pace_after(const Arrivals& arrivals) {
  Pace pace;
  for (const Arrival& arrival : arrivals) observe(pace, arrival, {});
  return pace;
}

Millis fresh_hold_ms(const Pace& pace, const Policy& policy = {}) {
  return linger_ms(pace, policy, pace.last_arrival_ms);
}

TEST_CASE("the rate follows steady traffic and fades after it") {
  CHECK(events_per_minute(Pace{}, 0) == 0);
  const Pace pace = pace_after(every(500, 10 * kMinuteMs, 3));
  CHECK(events_per_minute(pace, pace.last_arrival_ms) == Approx(360).epsilon(0.01));
  CHECK(events_per_minute(pace, pace.last_arrival_ms + kMinuteMs) == Approx(133).epsilon(0.01));
  CHECK(events_per_minute(pace, pace.last_arrival_ms + 15 * kMinuteMs) < 0.01);
  CHECK(events_per_minute(pace, 0) == events_per_minute(pace, pace.last_arrival_ms));
}

TEST_CASE("the rate is rising when traffic speeds up, and not when it slows") {
  const Arrivals steady = every(kSecondMs, kHourMs);
  CHECK(is_rising(pace_after(joined(steady, every(100, kMinuteMs, 1, kHourMs)))));
  CHECK_FALSE(is_rising(pace_after(joined(steady, every(10'000, kMinuteMs, 1, kHourMs)))));
}

TEST_CASE("a gap on a band's end belongs to the next band, as a timer fires before an arrival") {
  CHECK(band_of(0, 300'000) == 0);
  CHECK(band_of(74'999, 300'000) == 4);
  CHECK(band_of(75'000, 300'000) == 5);
  CHECK(band_of(600'000, 300'000) == kBandCount);
  CHECK(band_of(kNever, 300'000) == kBandCount);
}

TEST_CASE("a storm of short gaps erases nothing that is known about long ones") {
  GapHistory history;
  for (int i = 0; i < 5; ++i) history.add(6);
  for (int i = 0; i < 100'000; ++i) history.add(0);
  CHECK(history.outlasted[0] == 0);
  CHECK(history.ended[0] < GapHistory::kMemory);
  CHECK(history.outlasted[5] == 5);
  CHECK(history.ended[6] == 5);
}

TEST_CASE("the rough logarithm is close, and the rough exponential undoes it") {
  for (const float x : {0.01F, 0.7F, 1.0F, 1.44F, 3.0F, 1000.0F}) {
    CHECK(rough_log2(x) == Approx(std::log2(x)).margin(0.09));
    CHECK(rough_exp2(rough_log2(x)) == Approx(x));
  }
}

TEST_CASE("a stream learns which type of event is followed by another") {
  constexpr std::uint32_t kStarted = 3;
  constexpr std::uint32_t kFinished = 5;
  synthetic::Random random(1);
  Pace pace;
  Millis at_ms = 0;
  for (int i = 0; i < 200; ++i) {
    at_ms += 320'000 + static_cast<Millis>(random.uniform() * 200'000);
    if (random.uniform() < 0.4) {
      observe(pace, {at_ms, 1, kStarted}, {});
      at_ms += 50 * kSecondMs;
    }
    observe(pace, {at_ms, 1, kFinished}, {});
  }
  const auto hold_after = [&](std::uint32_t type_hash) {
    Pace next = pace;
    observe(next, {at_ms + 400'000, 1, type_hash}, {});
    return fresh_hold_ms(next);
  };
  CHECK(hold_after(kStarted) > 50 * kSecondMs);
  CHECK(hold_after(kFinished) == 0);
}

TEST_CASE("a bucket is sent early when the next event would miss its deadline") {
  const Pace pace = pace_after(every(2 * kMinuteMs, kHourMs));
  const auto hold_with = [&](Millis left_ms) {
    return linger_ms(pace, {}, pace.last_arrival_ms + left_ms - Policy{}.max_wait_ms);
  };
  CHECK(hold_with(10 * kMinuteMs) > 2 * kMinuteMs);
  CHECK(hold_with(kMinuteMs) == 0);
  CHECK(hold_with(-kMinuteMs) == 0);
}

TEST_CASE("huge arrivals in one millisecond are a storm") {
  const Arrival huge{-5, std::numeric_limits<std::uint32_t>::max()};
  const Millis hold = fresh_hold_ms(pace_after({huge, huge, huge}));
  CHECK(hold >= 10 * kSecondMs);
  CHECK(hold <= 75 * kSecondMs);
}

TEST_CASE("more patience holds longer") {
  Pace pace;
  Millis patient_ms = 0;
  Millis hasty_ms = 0;
  for (const Arrival& arrival : drawn(synthetic::poisson(250), 500, 2)) {
    observe(pace, arrival, {});
    patient_ms += fresh_hold_ms(pace, {.patience = 2});
    hasty_ms += fresh_hold_ms(pace, {.patience = 0.5});
  }
  CHECK(patient_ms > 2 * hasty_ms);
}

TEST_CASE("the hold stays within its limits while the policy keeps changing") {
  synthetic::Random random(3);
  Pace pace;
  for (const Arrival& arrival : drawn(synthetic::bursts(20, 2, 2000), 5000, 4)) {
    const Policy policy{.email_cost_ms = static_cast<Millis>(std::exp(random.uniform() * 20)),
                        .max_wait_ms = static_cast<Millis>(std::exp(random.uniform() * 20))};
    observe(pace, arrival, policy);
    const Millis hold = fresh_hold_ms(pace, policy);
    REQUIRE(hold >= 0);
    REQUIRE(hold <= std::min(policy.max_wait_ms, 2 * policy.email_cost_ms));
  }
}

}  // namespace
}  // namespace sumbucket
