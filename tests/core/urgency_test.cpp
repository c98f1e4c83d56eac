#include <catch2/catch_test_macros.hpp>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

std::vector<std::string_view> reasons(const VirtualAccount& account) {
  std::vector<std::string_view> names;
  names.reserve(account.sent.size());
  for (const SentEmail& sent : account.sent) names.push_back(name_of(sent.email.reason));
  return names;
}

// One event a second.
void storm(VirtualAccount& account, int seconds, const TestEvent& event = {}) {
  for (int second = 0; second < seconds; ++second) {
    account.push({event});
    account.run_for(kSecondMs);
  }
}

}  // namespace

TEST_CASE("urgent events go at once, up to their cap, and then join the recap") {
  VirtualAccount account;
  account.change(
      {.overrides = for_all_streams({{"minWait", 5.0 * kMinuteMs}}, {{"urgentPerHour", 2}})});
  storm(account, 5);
  storm(account, 3, {.urgent = true, .json = "urgent"});
  CHECK(reasons(account) == std::vector<std::string_view>{"urgent", "urgent"});
  CHECK(account.sent[0].at_ms == 5 * kSecondMs);

  account.run_until(kHourMs + 5 * kSecondMs - 1);
  CHECK(std::ranges::count(account.events_of(3), "urgent") == 1);
  CHECK(account.sent.at(2).email.count == 6);
  account.run_for(1);
  storm(account, 1, {.urgent = true});
  CHECK(reasons(account).at(3) == "urgent");
}

TEST_CASE("an urgent event passes a recap that is failing") {
  VirtualAccount account;
  account.mailer = [](const Leased& leased) {
    return leased.number == 1 ? Outcome::Result::kRetry : Outcome::Result::kSent;
  };
  storm(account, 3);
  storm(account, 1, {.urgent = true});
  CHECK(reasons(account) == std::vector<std::string_view>{"urgent"});
  CHECK(account.reason() == "retrying");
}

TEST_CASE("a stream's settings outrank the account's, and the account's the deployment's") {
  const Overrides deployment{{"", {{"maxWait", 1000}, {"emailCost", 1000}}},
                             {"alerts", {{"maxWait", 2000}, {"minWait", 2000}}}};
  const Overrides own{{"", {{"maxWait", 3000}}}, {"alerts", {{"minWait", 500}}}};
  CHECK(resolve(deployment, {}, own, "social").policy.max_wait_ms == 3000);
  const Policy alerts = resolve(deployment, {}, own, "alerts").policy;
  CHECK(alerts.email_cost_ms == 1000);
  CHECK(alerts.max_wait_ms == 2000);
  CHECK(alerts.min_wait_ms == 500);
}

TEST_CASE("no hour and no day holds more emails than its budget, and nothing is lost") {
  VirtualAccount account;
  account.retention_ms = kMinuteMs;
  account.change({.overrides = for_all_streams({{"emailsPerHour", 2}, {"emailsPerDay", 10}})});
  for (int event = 0; event < 200; ++event) {
    account.push({{}});
    account.run_for(20 * kMinuteMs);
    if (event == 30) CHECK(account.reason() == "budget");
  }
  account.run_for(2 * kDayMs);

  CHECK(account.head().email().counters.emailed == 200);
  const std::vector<SentEmail>& sent = account.sent;
  CHECK(sent.size() >= 30);
  for (std::size_t i = 2; i < sent.size(); ++i)
    REQUIRE(sent[i].at_ms - sent[i - 2].at_ms >= kHourMs);
  for (std::size_t i = 10; i < sent.size(); ++i)
    REQUIRE(sent[i].at_ms - sent[i - 10].at_ms >= kDayMs);
}

TEST_CASE("a heads-up tells of a storm, and of each new type in it, once") {
  VirtualAccount account;
  account.change({.overrides = for_all_streams({}, {{"headsUp", 1}})});
  storm(account, 30);
  storm(account, 5, {.type = "outage", .json = "outage"});
  storm(account, 30);
  account.run_for(kHourMs);
  CHECK(reasons(account) ==
        std::vector<std::string_view>{"first", "storm-start", "new-type", "rate-fell"});
  CHECK(account.events_of(3).back() == "outage");
  CHECK(account.sent.at(3).email.count == 34);

  SECTION("the next storm has its own") {
    storm(account, 30);
    CHECK(reasons(account).back() == "storm-start");
  }
  SECTION("a batch that goes at once needs none") {
    account.push(numbered("a", 50));
    account.run_for(kHourMs);
    CHECK(account.sent.size() == 5);
  }
  SECTION("ever new types are no news") {
    for (int type = 0; type < 60; ++type) storm(account, 1, {.type = std::to_string(type)});
    CHECK(reasons(account).back() == "storm-start");
  }
}

}  // namespace sumbucket::test
