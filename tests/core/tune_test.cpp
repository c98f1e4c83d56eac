#include "replay/tune.h"

#include <catch2/catch_test_macros.hpp>

#include "timelines.h"

namespace sumbucket {
namespace {

// Gaps well under the email cost, on which holding pays.
Trace busy_trace() { return synthetic::generate(synthetic::poisson(170), 4, 1000, 1); }

TEST_CASE("tuning mends a poor setting, and leaves preferences alone") {
  const Policy start{.max_wait_ms = 40 * kMinuteMs, .patience = 0.5};
  const Tuning result = tune(busy_trace(), start);
  REQUIRE(result.outcome == TuneOutcome::kImproved);
  CHECK(result.set_aside.ratio_after < result.set_aside.ratio_before - 0.02);
  CHECK(result.policy.patience > start.patience);
  CHECK(result.policy.email_cost_ms == start.email_cost_ms);
  CHECK(result.policy.max_wait_ms == start.max_wait_ms);
  for (const Tunable& tunable : kTunables) {
    CHECK(result.policy.*tunable.member >= tunable.min);
    CHECK(result.policy.*tunable.member <= tunable.max);
  }
  CHECK(result.fitted.events + result.set_aside.events == 4000);
  CHECK(result.fitted.events > 2 * result.set_aside.events);
}

TEST_CASE("a gain that does not carry over to the held-back part is not kept") {
  const synthetic::Pattern slowing = [](synthetic::Random& random, int index) {
    return index < 2800 ? random.exponential(170) : 620.0;
  };
  const Tuning result = tune(synthetic::generate(slowing, 1, 4100, 2), {.patience = 0.5});
  CHECK(result.fitted.ratio_after < result.fitted.ratio_before);
  CHECK(result.outcome == TuneOutcome::kNoGain);
  CHECK(result.policy.patience == 0.5);
  CHECK(result.policy.learning == 1);
}

TEST_CASE("too little data is an outcome") {
  CHECK(tune(Trace(), {}).outcome == TuneOutcome::kTooLittleData);
  const Trace few = synthetic::generate(synthetic::poisson(10), 1, 100, 3);
  CHECK(tune(few, {}).outcome == TuneOutcome::kTooLittleData);
  const Trace all_lone = synthetic::generate(synthetic::periodic(3600), 1, 1000, 4);
  CHECK(tune(all_lone, {}).outcome == TuneOutcome::kTooLittleData);
}

TEST_CASE("progress counts up to its total") {
  std::size_t last_done = 0;
  std::size_t last_total = 1;
  tune(busy_trace(), {}, [&](std::size_t done, std::size_t total) {
    CHECK(done == last_done + 1);
    last_done = done;
    last_total = total;
  });
  CHECK(last_done == last_total);
}

}  // namespace
}  // namespace sumbucket
