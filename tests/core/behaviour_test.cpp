// What a user may count on, as timelines through the service's own Stream.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "timelines.h"

namespace sumbucket {
namespace {

using namespace timelines;

constexpr Millis kTwoHoursMs = 2 * kHourMs;

// The defaults, and every corner of the range that `tune` may choose from.
std::vector<Policy> tunable_corners() {
  std::vector<Policy> policies{Policy{}};
  for (unsigned corner = 0; corner < (1U << kTunables.size()); ++corner) {
    Policy& policy = policies.emplace_back();
    for (std::size_t i = 0; i < kTunables.size(); ++i) {
      policy.*kTunables[i].member = (corner >> i & 1) != 0 ? kTunables[i].max : kTunables[i].min;
    }
  }
  return policies;
}

// The emails for `traffic`, which starts at 0, when `past` ended an hour before it.
std::vector<Cut> emails_after(Arrivals past, const Arrivals& traffic, const Policy& policy) {
  const Millis shift_ms = past.empty() ? 0 : past.back().at_ms + kHourMs;
  for (Arrival& arrival : past) arrival.at_ms -= shift_ms;
  std::vector<Cut> emails = our_emails(joined(past, traffic), policy);
  std::erase_if(emails, [](const Cut& email) { return email.opened_ms < 0; });
  return emails;
}

std::vector<Arrivals> assorted_pasts() {
  return {{},
          every(10 * kMinuteMs, kDayMs),
          every(10, 50 * kSecondMs),
          drawn(synthetic::poisson(100), 300, 1),
          drawn(synthetic::bursts(3, 1, 3600), 300, 2),
          drawn(synthetic::flapping(5, 700), 300, 3)};
}

void check_two_emails(const Arrivals& storm) {
  for (const Policy& policy : tunable_corners()) {
    for (const Arrivals& past : assorted_pasts()) {
      CAPTURE(policy.patience, policy.learning, past.size());
      const std::vector<Cut> emails = emails_after(past, storm, policy);
      REQUIRE(emails.size() == 2);
      CHECK(emails[0].sent_ms == 0);
      CHECK(emails[1].sent_ms >= storm.back().at_ms + 10 * kSecondMs);
      CHECK(emails[1].sent_ms <= storm.back().at_ms + 120 * kSecondMs);
    }
  }
}

TEST_CASE("one event, and one every 10 minutes, are each sent at once") {
  const Millis gap_ms = GENERATE(595'000, 600'000, 605'000);
  const Arrivals traffic = every(gap_ms, kTwoHoursMs);
  for (const Policy& policy : tunable_corners()) {
    for (const Arrivals& past : assorted_pasts()) {
      const std::vector<Cut> emails = emails_after(past, traffic, policy);
      CHECK(emails.size() == traffic.size());
      for (const Cut& email : emails) CHECK(email.sent_ms == email.opened_ms);
    }
  }
}

TEST_CASE("5,000 events in 50 s make two emails, however they are batched") {
  const std::uint32_t batches = GENERATE(5000, 500, 50, 10, 5);
  CAPTURE(batches);
  check_two_emails(every(50 * kSecondMs / batches, 50 * kSecondMs, 5000 / batches));
  check_two_emails(every(50 * kSecondMs / (batches - 1), 50 * kSecondMs + 1, 5000 / batches));
}

TEST_CASE("one event and then a storm of batches make two emails") {
  const Millis delay_ms = GENERATE(1, 300, 5000);
  const Millis gap_ms = GENERATE(3, 100, 1000);
  const std::uint32_t count = GENERATE(100, 1000);
  CAPTURE(delay_ms, gap_ms, count);
  check_two_emails(joined({{0}}, every(gap_ms, gap_ms * 5000 / count, count, delay_ms)));
}

TEST_CASE("a sender that stalls for 9 s does not split its storm") {
  const Millis stall_at_ms = GENERATE(20, 1000, 30'000);
  check_two_emails(joined(every(10, stall_at_ms), every(10, 10'000, 1, stall_at_ms + 9000)));
}

TEST_CASE("a steady two hours makes few emails") {
  for (const Policy& policy : tunable_corners()) {
    CAPTURE(policy.patience, policy.learning);
    CHECK(our_emails(every(7 * kSecondMs, kTwoHoursMs), policy).size() <= 6);
    CHECK(our_emails(every(61 * kSecondMs, kTwoHoursMs), policy).size() <= 8);
  }
}

TEST_CASE("a stream with other habits soon learns a steady beat") {
  for (const Arrivals& past : assorted_pasts()) {
    CAPTURE(past.size());
    CHECK(emails_after(past, every(7 * kSecondMs, kTwoHoursMs), {}).size() <= 8);
    CHECK(emails_after(past, every(61 * kSecondMs, kTwoHoursMs), {}).size() <= 10);
  }
}

TEST_CASE("a storm that pauses and resumes is soon held across its pauses") {
  Arrivals traffic;
  for (Millis start_ms = 0; start_ms < kTwoHoursMs; start_ms += 2 * kMinuteMs) {
    traffic = joined(traffic, every(10, 2 * kSecondMs, 1, start_ms));
  }
  CHECK(our_emails(traffic).size() <= 12);
}

TEST_CASE("no event waits longer than maxWait") {
  const Policy policy{.email_cost_ms = GENERATE(10 * kSecondMs, 5 * kMinuteMs, 30 * kMinuteMs),
                      .max_wait_ms = GENERATE(0, 5 * kSecondMs, 2 * kMinuteMs, kTwoHoursMs)};
  for (const Cut& email : our_emails(drawn(synthetic::bursts(50, 3, 400), 3000, 4), policy)) {
    REQUIRE(email.sent_ms >= email.opened_ms);
    REQUIRE(email.sent_ms - email.opened_ms <= policy.max_wait_ms);
  }
}

TEST_CASE("a dearer email means fewer emails and longer waits") {
  const Arrivals traffic = drawn(synthetic::bursts(10, 15, 500), 3000, 5);
  std::size_t emails_before = traffic.size();
  Millis waited_before_ms = 0;
  for (const Millis cost_ms : {10 * kSecondMs, kMinuteMs, 5 * kMinuteMs, 30 * kMinuteMs}) {
    const std::vector<Cut> emails = our_emails(traffic, {.email_cost_ms = cost_ms});
    Millis waited_ms = 0;
    for (const Cut& email : emails) waited_ms += email.sent_ms - email.opened_ms;
    CHECK(emails.size() < emails_before);
    CHECK(waited_ms > waited_before_ms);
    emails_before = emails.size();
    waited_before_ms = waited_ms;
  }
}

TEST_CASE("halving the settings and every gap halves every time") {
  const Arrivals fast = drawn(synthetic::flapping(20, 200), 500, 6);
  Arrivals slow = fast;
  for (Arrival& arrival : slow) arrival.at_ms *= 2;
  const std::vector<Cut> halved = our_emails(fast, {120 * kSecondMs, 15 * kMinuteMs});
  const std::vector<Cut> whole = our_emails(slow, {240 * kSecondMs, 30 * kMinuteMs});
  REQUIRE(halved.size() == whole.size());
  for (std::size_t i = 0; i < whole.size(); ++i) CHECK(whole[i].sent_ms == 2 * halved[i].sent_ms);
}

TEST_CASE("on generated traffic the defaults stay close to the best peer tuned in hindsight") {
  std::uint64_t seed = 77;
  for (const auto& [name, pattern] : synthetic::assortment(1)) {
    CAPTURE(name);
    const Comparison result = compare(synthetic::generate(pattern, 3, 1000, seed++), {});
    CHECK(result.ours.cost_ratio <= result.best_tuned_peer.cost_ratio + 0.06);
  }
}

}  // namespace
}  // namespace sumbucket
