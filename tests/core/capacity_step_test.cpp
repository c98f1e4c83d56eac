#include <catch2/catch_test_macros.hpp>

#include "capacity/schedule.h"
#include "capacity/step.h"
#include "load_shapes.h"

namespace sumbucket::test {
namespace {

using namespace capacity;

enum class Write : std::uint8_t { kConfirmed, kLandsUnseen, kLost };

// One process type of an app, stepped every five minutes.
struct Formation {
  int running = 10;
  StepMemory memory{.written = 10};
  Millis now_ms = kFirstMondayMs;

  Action step(std::optional<int> target, Write write = Write::kConfirmed, bool releases = false) {
    now_ms += kStepMs;
    const Step step = decide_step(
        memory, {.now_ms = now_ms, .target = target, .running = running, .releases = releases});
    const bool writes = step.action == Action::kRaise || step.action == Action::kLower;
    if (writes && write != Write::kLost) running = step.to;
    memory = writes && write != Write::kConfirmed ? step.memory : step.settled;
    return step.action;
  }
  std::vector<int> run(std::optional<int> target, int steps) {
    std::vector<int> counts(steps);
    for (int& count : counts) {
      step(target);
      count = running;
    }
    return counts;
  }
};

TEST_CASE("Scaling goes up at once, and down by a quarter a step") {
  Formation app;
  CHECK(app.run(60, 1) == std::vector{60});
  CHECK(app.run(15, 6) == std::vector{45, 34, 26, 20, 15, 15});
}

TEST_CASE("Steps that come early do not go down faster") {
  Formation app;
  app.step(1);
  app.now_ms -= kStepMs - kMinuteMs;
  CHECK(app.step(1) == Action::kWait);
  CHECK(app.running == 8);
}

TEST_CASE("Only a 0 in so many words stops the last server") {
  Formation app;
  CHECK(app.run(std::nullopt, 12).back() == 1);
  CHECK(app.run(0, 1) == std::vector{0});
  CHECK(app.run(std::nullopt, 1) == std::vector{0});
}

TEST_CASE("A person's count is held, through a peak above it, until it is handed back") {
  Formation app;
  app.running = 40;
  CHECK(app.step(10) == Action::kStay);
  CHECK(app.run(60, 1) == std::vector{60});
  CHECK(app.run(10, 3) == std::vector{45, 40, 40});
  SECTION("by setting it to the target") {
    app.running = 10;
    CHECK(app.run(5, 1) == std::vector{8});
  }
  SECTION("by releasing it") {
    CHECK(app.step(10, Write::kConfirmed, true) == Action::kLower);
    CHECK(app.run(10, 1) == std::vector{23});
  }
}

TEST_CASE("With no record, only a count that the schedule accounts for is lowered") {
  CHECK(decide_step({}, {.target = 10, .running = 50, .recent_target = 60}).to == 38);
  CHECK(decide_step({}, {.target = 10, .running = 61, .recent_target = 60}).action ==
        Action::kStay);
}

TEST_CASE("Whichever writes fail, our own count is never held and a person's never lowered") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    std::uint64_t draws = 0;
    const auto below = [&](int limit) { return static_cast<int>(limit * chance(seed, draws++)); };
    Formation app;
    for (int i = 0; i < 30; ++i) {
      REQUIRE(app.step(below(50), static_cast<Write>(below(3))) != Action::kStay);
    }
    app.running = 70;
    for (int i = 0; i < 30; ++i) {
      app.step(i == 0 ? 1 : below(100), static_cast<Write>(below(3)));
      REQUIRE(app.running >= 70);
    }
  }
}

TEST_CASE("Only failures that may pass are retried before the next step") {
  for (const int status : {0, 429, 503}) CHECK(retry_ms(0, 1, status) <= kSecondMs);
  for (const int status : {401, 404, 422}) CHECK(retry_ms(0, 1, status) == kNever);
}

}  // namespace
}  // namespace sumbucket::test
