// Records that pass their checksums, and disagree with one another.
#include <catch2/catch_test_macros.hpp>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

TEST_CASE("a stream that miscounts its emails is kept while one is in the outbox") {
  VirtualAccount account;
  account.mailer = [](const Leased&) { return Outcome::Result::kRetry; };
  account.push(numbered("a", 1));
  account.write([](Turn& turn) {
    turn.head.lanes[0].stored_emails = 0;
    return true;
  });
  account.run_for(kHourMs);
  CHECK(account.reason() == "retrying");
}

TEST_CASE("an email of a stream that does not exist is damaged") {
  VirtualAccount account;
  account.push(numbered("a", 1));
  Email email{.events = {.lane = 7}};
  account.records[email_key(1)] = encode(email_key(1), email);
  account.write([](Turn& turn) {
    resend(turn, 1);
    return true;
  });
  REQUIRE(account.fault);
  CHECK(account.fault->code == Fault::Code::kDamaged);
}

TEST_CASE("a bucket that ends before it starts is damaged") {
  VirtualAccount account;
  account.push(numbered("a", 1));
  Head head = account.head();
  head.lanes[0].first_open_event = head.lanes[0].next_event + 1;
  account.stored_head = encode(kHeadKey, head);
  account.push(numbered("b", 1));
  REQUIRE(account.fault);
  CHECK(account.fault->code == Fault::Code::kDamaged);
}

}  // namespace
}  // namespace sumbucket::test
