#include <catch2/catch_test_macros.hpp>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

TEST_CASE("a send that outlives its account does not settle the email of a namesake") {
  VirtualAccount account;
  account.push(numbered("old", 1));
  const Leased old = account.wake().at(0);
  const Hash64 old_incarnation = account.head().incarnation;

  account.stored_head.reset();
  account.records.clear();
  account.push(numbered("new", 2));
  const Leased fresh = account.wake().at(0);
  REQUIRE(fresh.number == old.number);

  account.write([&](Turn& turn) {
    finish_attempt(turn, old_incarnation, {old.number, old.attempt, Outcome::Result::kSent});
    return true;
  });
  CHECK(account.head().email().counters.emailed == 0);
  account.run_for(kMinuteMs);
  REQUIRE(account.sent.size() == 1);
  CHECK(account.sent[0].email.count == 2);
}

}  // namespace
}  // namespace sumbucket::test
