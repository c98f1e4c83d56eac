// Timelines worked out from each peer's documented rule.

#include "replay/peers.h"

#include <catch2/catch_test_macros.hpp>

#include "timelines.h"

namespace sumbucket {
namespace {

using namespace timelines;
using Seconds = std::vector<Millis>;

constexpr auto& kEmailEach = kPeers[0];
constexpr auto& kFixed = kPeers[1];
constexpr auto& kAlertmanager = kPeers[2];
constexpr auto& kNovu = kPeers[3];
constexpr auto& kKnock = kPeers[4];
constexpr auto& kSentry = kPeers[5];

Cuts cuts_of(const Peer& peer, const Arrivals& arrivals) {
  Cuts cuts;
  cut_like_peer(peer, arrivals, cuts);
  return cuts;
}

// When each arrival's email goes.
Seconds sent_s(const Peer& peer, const Arrivals& arrivals) {
  const Cuts cuts = cuts_of(peer, arrivals);
  Seconds times_s;
  for (const std::uint32_t email : cuts.email_of_arrival) {
    times_s.push_back(cuts.emails[email].sent_ms / kSecondMs);
  }
  return times_s;
}

TEST_CASE("email each never waits") {
  CHECK(sent_s(kEmailEach, at_seconds({0, 1, 2})) == Seconds{0, 1, 2});
}

TEST_CASE("a fixed window closes before an arrival at its end") {
  CHECK(sent_s(kFixed, at_seconds({0, 299, 300, 700})) == Seconds{300, 300, 600, 1000});
}

TEST_CASE("Alertmanager's group outlives a tick that follows its last event too soon") {
  CHECK(sent_s(kAlertmanager, at_seconds({0, 10, 30, 700})) == Seconds{30, 30, 330, 730});
  CHECK(sent_s(kAlertmanager, at_seconds({0, 31, 400})) == Seconds{30, 330, 630});
}

TEST_CASE("Novu sends an event alone only after more than its backoff") {
  CHECK(sent_s(kNovu, at_seconds({0, 300, 400, 701})) == Seconds{0, 600, 600, 701});
}

TEST_CASE("Novu's lone event overtakes an open window") {
  const Peer peer{PeerRule::kNovu, 300 * kSecondMs, 30 * kSecondMs};
  CHECK(sent_s(peer, at_seconds({0, 10, 100, 110})) == Seconds{0, 310, 100, 310});
}

TEST_CASE("Knock slides its window up to 30 minutes from the opener") {
  CHECK(sent_s(kKnock, at_seconds({0, 300, 400, 650, 950})) == Seconds{0, 300, 950, 950, 950});
  const Seconds capped = sent_s(kKnock, every(250 * kSecondMs, 2001 * kSecondMs));
  CHECK(capped == Seconds{0, 1800, 1800, 1800, 1800, 1800, 1800, 1800, 2000});
}

TEST_CASE("Sentry postpones by each event, and starts afresh after an empty digest") {
  CHECK(sent_s(kSentry, at_seconds({0, 100, 320, 360, 990})) == Seconds{0, 360, 360, 690, 990});
  CHECK(sent_s(kSentry, {{0}, {kSecondMs, 4}}) == Seconds{0, 420});
}

TEST_CASE("the peers behave as the behaviour table says") {
  struct Row {
    Peer peer;
    Millis lone_wait_s;
    Millis recap_s;
    std::size_t emails_at_7_s;
    std::size_t emails_at_61_s;
  };
  for (const Row& row : {Row{kSentry, 0, 1800, 5, 14}, Row{kKnock, 0, 349, 8, 8},
                         Row{kNovu, 0, 300, 25, 25}, Row{kAlertmanager, 30, 330, 25, 25}}) {
    CAPTURE(name_of(row.peer));
    for (const Cut& email : cuts_of(row.peer, every(10 * kMinuteMs, 2 * kHourMs)).emails) {
      CHECK(email.sent_ms - email.opened_ms == row.lone_wait_s * kSecondMs);
    }
    const Cuts storm = cuts_of(row.peer, every(10, 50 * kSecondMs));
    CHECK(storm.emails.size() == 2);
    CHECK(storm.emails.back().sent_ms / kSecondMs == row.recap_s);
    CHECK(cuts_of(row.peer, every(7000, 2 * kHourMs)).emails.size() == row.emails_at_7_s);
    CHECK(cuts_of(row.peer, every(61'000, 2 * kHourMs)).emails.size() == row.emails_at_61_s);
  }
}

TEST_CASE("a peer says what it is") {
  CHECK(name_of(kSentry) == "Sentry");
  CHECK(settings_of(kSentry) == "minimum 5m, increment 30s");
  CHECK(settings_of(kEmailEach).empty());
  CHECK(hindsight_candidates().size() == 99);
}

}  // namespace
}  // namespace sumbucket
