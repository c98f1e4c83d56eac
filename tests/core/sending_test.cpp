#include <catch2/catch_test_macros.hpp>
#include <set>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

using Result = Outcome::Result;

void settle_as(VirtualAccount& account, const Leased& leased, Result result) {
  account.write([&](Turn& turn) {
    finish_attempt(turn, turn.head.incarnation, {leased.number, leased.attempt, result, "no"});
    return true;
  });
}

void resend_email(VirtualAccount& account, std::uint64_t number) {
  account.write([&](Turn& turn) {
    resend(turn, number);
    return true;
  });
}

}  // namespace

TEST_CASE("a first event goes at once, and a burst after it becomes one recap") {
  VirtualAccount account;
  account.push(numbered("first", 1));
  for (int batch = 0; batch < 50; ++batch) {
    account.run_for(kSecondMs);
    account.push(numbered("b" + std::to_string(batch) + "-", 100));
  }
  account.run_for(kHourMs);

  REQUIRE(account.sent.size() == 2);
  CHECK(account.sent[0].at_ms == 0);
  CHECK(account.sent[0].email.reason == Reason::kFirst);
  CHECK(account.sent[1].at_ms <= 170 * kSecondMs);
  CHECK(account.sent[1].email.reason == Reason::kRateFell);
  const std::vector<std::string> events = account.events_of(2);
  REQUIRE(events.size() == 5000);
  CHECK(events.front() == "b0-0");
  CHECK(events.back() == "b49-99");
}

TEST_CASE("totals are exact for the first 100 types, and the rest count as other") {
  VirtualAccount account;
  std::vector<TestEvent> events(3, {.type = ""});
  for (int i = 0; i < 300; ++i) events.push_back({.type = "t" + std::to_string(i % 150)});
  events.push_back({.type = "t7"});
  account.push(events);
  account.run_for(0);

  const Totals& totals = account.sent.at(0).email.totals;
  CHECK(totals.ranked().size() == 100);
  CHECK(totals.ranked()[0].type == "t7");
  CHECK(totals.ranked()[0].count == 3);
  CHECK(totals.other() == 103);
}

TEST_CASE("an outage of days ends in two emails, the first as it was frozen") {
  VirtualAccount account;
  std::set<std::string> contents;
  std::vector<Millis> attempts_ms;
  account.mailer = [&](const Leased& leased) {
    if (account.now_ms >= 10 * kDayMs) return Result::kSent;
    contents.insert(leased.frozen);
    attempts_ms.push_back(account.now_ms);
    return Result::kRetry;
  };
  for (int hour = 0; hour < 240; ++hour) {
    account.push(numbered("h" + std::to_string(hour), 1));
    account.run_for(kHourMs - 1);
  }
  CHECK(account.reason() == "retrying");
  account.run_for(kHourMs);

  REQUIRE(account.sent.size() == 2);
  CHECK(account.events_of(2).size() == 239);
  CHECK(contents.size() == 1);
  std::set<Millis> late_gaps_ms;
  for (std::size_t i = 1; i < attempts_ms.size(); ++i) {
    const Millis ceiling_ms = i < 10 ? kSecondMs << (i - 1) : kLongestBackOffMs;
    const Millis gap_ms = attempts_ms[i] - attempts_ms[i - 1];
    REQUIRE((gap_ms >= ceiling_ms / 2 && gap_ms <= ceiling_ms));
    if (i >= 10) late_gaps_ms.insert(gap_ms);
  }
  CHECK(late_gaps_ms.size() > 100);
}

TEST_CASE("through a day of failed sends, what is stored stays within the bound") {
  VirtualAccount account;
  account.change({.overrides = for_all_streams({}, {{"maxPending", 1000}, {"dropOldest", 1}})});
  account.mailer = [](const Leased&) { return Outcome::Result::kRetry; };
  const std::vector<TestEvent> batch(100, {.json = std::string(200, 'x')});
  std::size_t most_bytes = 0;
  for (int minute = 0; minute < 24 * 60; ++minute) {
    account.push(batch);
    account.run_for(kMinuteMs);
    std::size_t bytes = account.stored_head->size();
    for (const auto& [key, record] : account.records) bytes += record.size();
    most_bytes = std::max(most_bytes, bytes);
  }
  CHECK(most_bytes < std::size_t{1000} * 300);

  account.mailer = [](const Leased&) { return Outcome::Result::kSent; };
  account.run_for(kHourMs);
  CHECK(account.sent.size() == 2);
  CHECK(account.head().email().counters.emailed == 144'000);
}

TEST_CASE("a failing stream holds up no other") {
  VirtualAccount account;
  account.mailer = [](const Leased& leased) {
    return leased.number == 1 ? Result::kRetry : Result::kSent;
  };
  account.push(numbered("a", 2, "billing"));
  account.run_for(kMinuteMs);
  account.push(numbered("b", 3, "social"));
  account.run_for(0);

  REQUIRE(account.sent.size() == 1);
  CHECK(account.events_of(2) == std::vector<std::string>{"b0", "b1", "b2"});
}

TEST_CASE("a claimed email is claimed again only when its lease has run out") {
  VirtualAccount account;
  account.push(numbered("a", 1));
  const Leased first = account.wake().at(0);
  account.now_ms = kDefaultLeaseMs - 1;
  CHECK(account.wake().empty());

  SECTION("a renewal extends the lease") {
    account.write([&](Turn& turn) {
      renew_lease(turn, first.number, first.attempt);
      return true;
    });
    account.now_ms = kDefaultLeaseMs;
    CHECK(account.wake().empty());
  }
  SECTION("the next attempt has the same content, and outranks a late failure") {
    account.now_ms = kDefaultLeaseMs;
    const Leased second = account.wake().at(0);
    CHECK(second.frozen == first.frozen);
    settle_as(account, first, Result::kRefused);
    CHECK(account.head().email().counters.failed == 0);
    settle_as(account, first, Result::kSent);
    settle_as(account, second, Result::kSent);
    CHECK(account.head().email().counters.emailed == 1);
  }
}

TEST_CASE("refused mail stays visible, and is resent to a corrected address") {
  VirtualAccount account;
  account.mailer = [](const Leased& leased) {
    return leased.frozen.starts_with("ann@") ? Result::kRefused : Result::kSent;
  };
  account.push(numbered("a", 4));
  account.run_for(kDayMs);
  CHECK(account.head().email().counters.failed == 4);
  EmailPage failed;
  account.read([&](Turn& turn) { failed = list_emails(turn, 100, Email::State::kFailed, 10); });
  REQUIRE(failed.emails.size() == 1);
  CHECK(failed.emails[0].email.error == "no");

  account.change({.address = "bo@example.com"});
  resend_email(account, 1);
  account.run_for(0);
  REQUIRE(account.sent.size() == 1);
  CHECK(account.sent[0].email.edition == 2);
  CHECK(account.head().email().counters.failed == 0);
  CHECK(account.head().email().counters.emailed == 4);

  resend_email(account, 1);
  CHECK(account.fault->code == Fault::Code::kConflict);
}

TEST_CASE("mail that is being retried follows a change of address at once") {
  VirtualAccount account;
  account.mailer = [](const Leased& leased) {
    return leased.frozen.starts_with("ann@") ? Result::kRetry : Result::kSent;
  };
  account.push(numbered("a", 1));
  account.run_for(kHourMs);
  account.change({.address = "bo@example.com"});
  account.run_for(0);
  CHECK(account.sent.at(0).email.address == "bo@example.com");
}

TEST_CASE("events wait for an address, and go when one is set") {
  VirtualAccount account;
  account.own_address = "";
  account.push(numbered("a", 2));
  account.run_for(kDayMs);
  CHECK(account.reason() == "no-address");
  account.change({.address = "bo@example.com"});
  account.run_for(0);
  CHECK(account.events_of(account.sent.at(0).number).size() == 2);
}

TEST_CASE("settings apply to what is pending") {
  VirtualAccount account;
  account.change({.overrides = for_all_streams({{"minWait", 10.0 * kMinuteMs}})});
  account.push(numbered("a", 1));
  account.run_for(kMinuteMs);
  CHECK(account.reason() == "min-wait");

  SECTION("minWait holds even a first event") {
    account.run_for(kHourMs);
    CHECK(account.sent.at(0).at_ms == 10 * kMinuteMs);
  }
  SECTION("removing it lets the event go") {
    account.change({.overrides = for_all_streams({{"minWait", std::nullopt}})});
    account.run_for(0);
    CHECK(account.sent.size() == 1);
  }
  SECTION("a setting at odds with another changes nothing") {
    account.change({.overrides = for_all_streams({{"maxWait", 1.0 * kMinuteMs}})});
    CHECK(account.fault->field == "policy.minWait");
    CHECK(account.head().overrides.at(0).policy.size() == 1);
  }
}

TEST_CASE("a clock that was far ahead and is set right strands nothing") {
  VirtualAccount account;
  account.now_ms = 400 * kDayMs;
  account.push(numbered("a", 1));
  account.run_for(kSecondMs);
  account.push(numbered("b", 50));
  account.now_ms = kDayMs;
  account.push(numbered("c", 50));
  account.run_for(Policy().max_wait_ms);
  CHECK(account.head().email().counters.emailed == 101);
}

TEST_CASE("events past the limit of streams are named, and their ids stay usable") {
  VirtualAccount account;
  std::vector<TestEvent> events;
  for (std::size_t i = 0; i <= kMaxStreams; ++i) {
    events.push_back({.id = std::to_string(i), .stream = "s" + std::to_string(i)});
  }
  events.push_back({.stream = "s0"});
  const IntakeResult result = account.push(events);
  CHECK(result.accepted == kMaxStreams + 1);
  CHECK(result.not_stored == std::vector<std::uint32_t>{kMaxStreams});
  CHECK(account.push({{.id = std::to_string(kMaxStreams), .stream = "s1"}}).accepted == 1);
  account.run_for(kHourMs);
  CHECK(account.head().email().counters.emailed == kMaxStreams + 2);
}

}  // namespace sumbucket::test
