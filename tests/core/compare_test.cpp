#include "replay/compare.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "replay/replay.h"
#include "timelines.h"

namespace sumbucket {
namespace {

using Catch::Approx;

TEST_CASE("a score adds up as worked out for a fixed window") {
  // Account 0 is sent at 300 s and 1300 s, account 1 at 350 s. The waits are 100 s twice, 200 s,
  // and 300 s three times; the events at 50 s and 1000 s are lone.
  const std::vector<Trace::Event> events{{0, 0},       {100'000, 0},   {200'000, 0},
                                         {200'000, 0}, {1'000'000, 0}, {50'000, 1}};
  const Comparison result = compare(Trace(events), {});
  CHECK(result.optimum.cost == Approx(4 + 1.0 / 3));
  CHECK(result.optimum.cost_ratio == 1);

  const Score& fixed = result.peers[1];
  CHECK(fixed.name == "Fixed window");
  CHECK(fixed.settings == "window 5m");
  CHECK(fixed.emails == 3);
  CHECK(fixed.cost == Approx(6));
  CHECK(fixed.cost_ratio == Approx(18.0 / 13));
  CHECK(fixed.lone_wait_ms == 300'000);
  CHECK(fixed.median_wait_ms == 200'000);
  CHECK(fixed.p95_wait_ms == 300'000);
  CHECK(fixed.longest_wait_ms == 300'000);
  CHECK(fixed.worst_hour_emails == 2);
}

TEST_CASE("the worst hour is any 60 minutes, not a clock hour") {
  std::vector<Trace::Event> events;
  for (const Millis minute : {0, 50, 59, 61, 70, 110}) events.push_back({minute * kMinuteMs});
  CHECK(compare(Trace(events), {}).peers[0].worst_hour_emails == 4);
}

TEST_CASE("our row is the replay's, and the best tuned peer is no worse than the listed ones") {
  const Trace trace = synthetic::generate(synthetic::bursts(8, 20, 3000), 4, 500, 1);
  const Comparison result = compare(trace, {});
  CHECK(result.ours.emails == replay_sends(trace, {}).size());
  CHECK(result.ours.cost_ratio > 1);
  CHECK(result.ours.cost_ratio == score_policy(trace, {}).cost_ratio);
  for (std::size_t i = 0; i < kPeers.size(); ++i) {
    if (kPeers[i].rule < PeerRule::kNovu) continue;
    CHECK(result.best_tuned_peer.cost <= result.peers[i].cost);
    CHECK(result.ours.cost < result.peers[i].cost);
  }
}

TEST_CASE("an empty trace scores nothing") {
  const Comparison result = compare(Trace(), {});
  CHECK(result.ours.emails == 0);
  CHECK(result.ours.cost_ratio == 1);
  CHECK(result.peers.size() == kPeers.size());
}

}  // namespace
}  // namespace sumbucket
