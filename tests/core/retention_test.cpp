#include <catch2/catch_test_macros.hpp>

#include "virtual_account.h"

namespace sumbucket::test {

TEST_CASE("events go when retention ends, and then nothing of the account is left") {
  VirtualAccount account;
  account.push(numbered("a", 3));
  account.run_until(account.retention_ms - 1);
  CHECK(account.events_of(1).size() == 3);

  account.run_for(1);
  CHECK_FALSE(account.stored_head);
  CHECK(account.records.empty());
  CHECK(account.wake_ms == kNever);

  account.push(numbered("a", 1));
  account.run_for(0);
  CHECK(account.sent.size() == 2);
}

TEST_CASE("settings outlast retention") {
  VirtualAccount account;
  account.change({.address = "bo@example.com"});
  account.push(numbered("a", 3));
  account.run_for(30 * kDayMs);
  CHECK(account.records.empty());
  CHECK(account.wake_ms == kNever);
  CHECK(account.head().email().address == "bo@example.com");
}

TEST_CASE("retention runs from when an email is settled, and a stuck one keeps no other") {
  VirtualAccount account;
  account.mailer = [&](const Leased& leased) {
    const bool stuck = leased.number == 1 && account.now_ms < 9 * kDayMs;
    return stuck ? Outcome::Result::kRetry : Outcome::Result::kSent;
  };
  account.push(numbered("a", 1, "stuck"));
  account.push(numbered("b", 1, "fine"));
  account.run_until(15 * kDayMs);
  CHECK(account.events_of(1).size() == 1);
  CHECK_FALSE(account.records.contains(email_key(2)));
  account.run_until(17 * kDayMs);
  CHECK_FALSE(account.stored_head);
}

TEST_CASE("a large recap is erased over several turns") {
  VirtualAccount account;
  account.change(
      {.address = "bo@example.com", .overrides = for_all_streams({{"minWait", 1.0 * kMinuteMs}})});
  for (int request = 0; request < 9; ++request) account.push(std::vector<TestEvent>(7000));
  account.run_until(account.retention_ms);
  account.now_ms += kMinuteMs;
  account.wake();
  CHECK(account.wake_ms <= account.now_ms);
  CHECK(account.events_of(1).empty());
  CHECK(account.fault->code == Fault::Code::kNotFound);
  account.run_for(0);
  CHECK(account.records.empty());
}

TEST_CASE("events with no address expire one request at a time, and totals follow") {
  VirtualAccount account;
  account.own_address = "";
  account.push({{.type = "old"}, {.type = "both"}});
  account.run_for(3 * kDayMs);
  account.push({{.type = "both"}});
  account.run_for(5 * kDayMs);
  CHECK(account.head().email().counters.expired == 2);

  SECTION("the rest go once there is an address") {
    account.change({.address = "bo@example.com"});
    account.run_for(0);
    const Email& email = account.sent.at(0).email;
    REQUIRE(email.totals.ranked().size() == 1);
    CHECK(email.totals.ranked()[0].count == 1);
    CHECK(email.oldest_ms == 3 * kDayMs);
  }
  SECTION("or expire in their turn") {
    account.run_for(2 * kDayMs);
    CHECK_FALSE(account.stored_head);
  }
}

TEST_CASE("frozen mail expires if its address is removed") {
  VirtualAccount account;
  account.mailer = [](const Leased&) { return Outcome::Result::kRetry; };
  account.push(numbered("a", 2));
  account.run_for(kMinuteMs);
  account.change({.address = "", .overrides = for_all_streams({{"emailCost", 1.0 * kMinuteMs}})});
  account.run_for(8 * kDayMs);
  CHECK(account.head().email().counters.expired == 2);
  CHECK(account.records.empty());
}

}  // namespace sumbucket::test
