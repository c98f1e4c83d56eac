#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "base/hash.h"
#include "replay/replay.h"
#include "virtual_account.h"

namespace sumbucket::test {

TEST_CASE("an account, stored and reloaded at every step, sends exactly when replay says") {
  const unsigned seed = GENERATE(1U, 2U, 3U, 4U);
  CAPTURE(seed);
  std::mt19937 random(seed);
  const std::array<Millis, 5> scales_ms{kSecondMs, 30 * kSecondMs, 5 * kMinuteMs, kHourMs,
                                        12 * kDayMs};
  VirtualAccount account;
  std::vector<Trace::Event> trace;
  Millis scale_ms = kSecondMs;
  for (int arrival = 0; arrival < 1000; ++arrival) {
    if (scale_ms > kHourMs || random() % 10 == 0)
      scale_ms = scales_ms.at(random() % scales_ms.size());
    account.run_for(1 + static_cast<Millis>(random() % scale_ms));
    std::vector<TestEvent> events(1 + random() % 3);
    for (TestEvent& event : events) {
      event.type = "t" + std::to_string(random() % 3);
      trace.push_back({account.now_ms, 0, type_hash_of(event.type)});
    }
    account.push(events);
  }
  account.run_for(kDayMs);

  const std::vector<Send> expected = replay_sends(Trace(trace), Policy());
  REQUIRE(account.sent.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    REQUIRE(account.sent[i].at_ms == expected[i].at_ms);
    REQUIRE(account.sent[i].email.events.size() == expected[i].count);
  }
}

}  // namespace sumbucket::test
