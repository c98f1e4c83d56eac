// Muting, unsubscribing and suppression: in the account, and in the address's own actor.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "actors/address/address.h"
#include "virtual_account.h"

namespace sumbucket::test {
namespace {

void mute(VirtualAccount& account, std::vector<std::string> types) {
  account.change({.preferences = {.muted_types = std::move(types)}});
}

// One email is frozen and failing, and a bucket is open behind it. Each has a like and a comment.
void fill_outbox_and_bucket(VirtualAccount& account) {
  account.mailer = [](const Leased&) { return Outcome::Result::kRetry; };
  for (const std::string number : {"1", "2"}) {
    account.push({{.type = "like", .json = "like" + number},
                  {.type = "comment", .json = "comment" + number}});
    account.run_for(kSecondMs);
  }
  account.mailer = [](const Leased&) { return Outcome::Result::kSent; };
}

struct Address : Virtual<AddressTurn> {
  Standing standing(std::string_view account) {
    Standing found{};
    write([&](AddressTurn& turn) { found = standing_of(turn, account); });
    return found;
  }
  void opt_out(const std::string& account, bool opted_out, const std::string& notice = "") {
    write([&](AddressTurn& turn) {
      set_opted_out(turn, account, opted_out, {.notice = {account, notice, notice}});
    });
  }
  // The ids of the notices that are offered until none is left.
  std::vector<std::string> deliver(int failures) {
    std::vector<std::string> offered;
    while (wake_ms != kNever) {
      now_ms = std::max(now_ms, wake_ms);
      std::optional<Notice> notice;
      write([&](AddressTurn& turn) { notice = turn.head.choices.claim(turn.now_ms); });
      if (!notice) continue;
      offered.push_back(notice->id);
      write([&](AddressTurn& turn) {
        turn.head.choices.settle(notice->id, failures-- <= 0, turn.now_ms);
      });
    }
    return offered;
  }
};

}  // namespace

TEST_CASE("muting a type takes it out of the bucket and of frozen mail") {
  VirtualAccount account;
  fill_outbox_and_bucket(account);
  mute(account, {"like"});
  account.push({{.type = "like"}});
  account.run_for(kHourMs);
  REQUIRE(account.sent.size() == 2);
  CHECK(account.events_of(1) == std::vector<std::string>{"comment1"});
  CHECK(account.events_of(2) == std::vector<std::string>{"comment2"});
  CHECK(account.sent[0].email.edition == 2);
  CHECK(account.head().email().counters.muted == 3);
}

TEST_CASE("muting all that is pending sends nothing, however many pages it fills") {
  VirtualAccount account;
  account.change({.overrides = for_all_streams({{"minWait", 60'000}})});
  for (int request = 0; request < 30; ++request)
    account.push(std::vector<TestEvent>(1000, {.json = std::string(200, 'x')}));
  mute(account, {"like"});
  account.run_for(kHourMs);
  CHECK(account.sent.empty());
  CHECK(account.head().email().counters.muted == 30'000);
}

TEST_CASE("an address that says no withdraws frozen mail, the bucket and later events") {
  const auto [standing, counter] =
      GENERATE(std::pair(Standing::kUnsubscribed, &Counters::unsubscribed),
               std::pair(Standing::kSuppressed, &Counters::suppressed));
  VirtualAccount account;
  fill_outbox_and_bucket(account);
  account.standing = standing;
  account.run_for(kHourMs);
  account.push({{.urgent = true}});
  account.run_for(kHourMs);
  CHECK(account.sent.empty());
  CHECK(account.head().email().counters.*counter == 5);

  account.standing = Standing::kSubscribed;
  account.push({{.json = "welcome back"}});
  account.run_for(kHourMs);
  REQUIRE(account.sent.size() == 1);
  CHECK(account.sent[0].email.count == 1);
}

TEST_CASE("an opt-out is for one account, a suppression for all, and neither expires") {
  Address address;
  address.opt_out("shop", true);
  CHECK(address.wake_ms == kNever);
  CHECK(address.stored_head->find("shop") == std::string::npos);
  address.now_ms += 1000 * kDayMs;
  CHECK(address.standing("shop") == Standing::kUnsubscribed);
  CHECK(address.standing("forum") == Standing::kSubscribed);

  address.write([](AddressTurn& turn) { set_suppression(turn, Suppression{"bounce"}, {}); });
  CHECK(address.standing("forum") == Standing::kSuppressed);
  address.write([](AddressTurn& turn) { set_suppression(turn, std::nullopt, {}); });
  CHECK(address.standing("shop") == Standing::kUnsubscribed);
  address.opt_out("shop", false);
  CHECK_FALSE(address.stored_head);
}

TEST_CASE("notices go in order, with retries, and only the latest on a subject") {
  Address address;
  address.opt_out("shop", true, "left shop");
  address.opt_out("forum", true, "left forum");
  address.opt_out("forum", true, "left forum again");
  address.opt_out("shop", false, "back in shop");
  CHECK(address.deliver(1) == std::vector<std::string>{"left forum", "left forum", "back in shop"});
}

TEST_CASE("a notice that nobody takes is given up, and the choice stands") {
  Address address;
  address.opt_out("shop", true, "left");
  CHECK(address.deliver(1'000'000).size() < 2000);
  CHECK(address.now_ms >= kNoticeLifeMs);
  CHECK(address.standing("shop") == Standing::kUnsubscribed);
}

}  // namespace sumbucket::test
