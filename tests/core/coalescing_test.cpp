#include <catch2/catch_test_macros.hpp>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

// Holds every event for a minute, so that a test's events share one bucket.
void hold_events(VirtualAccount& account, PolicyChanges handling = {}) {
  account.change(
      {.overrides = for_all_streams({{"minWait", 1.0 * kMinuteMs}}, std::move(handling))});
}

}  // namespace

TEST_CASE("a recap has one line for each fact and each group, and lists the rest") {
  VirtualAccount account;
  hold_events(account);
  account.push({fact("a", "1"), fact("b", "1"), fact("a", "2"), fact("a", "2"), fact("a", "3")});
  for (int i = 0; i < 28; ++i)
    account.push({{.group = "post", .actor = "actor " + std::to_string(i % 14)}});
  account.push(numbered("plain", 30));
  account.run_for(kHourMs);

  const Digest& digest = account.sent.at(0).digest;
  REQUIRE(digest.facts.size() == 2);
  CHECK(digest.facts[0].count == 3);
  CHECK(digest.facts[0].newest.json == "a=3");
  REQUIRE(digest.groups.size() == 1);
  CHECK(digest.groups[0].count == 28);
  CHECK(digest.groups[0].actor_count == 14);
  CHECK(digest.groups[0].actors.at(1) == "actor 1");
  CHECK(digest.first.front().json == "plain0");
  CHECK(digest.newest.front().json == "plain15");
  CHECK(digest.newest.back().json == "plain29");
}

TEST_CASE("a recap too large for one turn is read over several, through a restart") {
  VirtualAccount account;
  hold_events(account);
  for (int request = 0; request < 6; ++request) {
    std::vector<TestEvent> events;
    events.reserve(5000);
    for (int i = 0; i < 5000; ++i) {
      events.push_back({.group = "post",
                        .actor = std::to_string(request * 5000 + i),
                        .json = std::string(300, 'x')});
    }
    account.push(events);
  }
  account.now_ms = kHourMs;
  CHECK(account.wake().empty());
  account.restart();
  account.run_for(0);

  const Line& line = account.sent.at(0).digest.groups.at(0);
  CHECK(line.count == 30'000);
  CHECK(line.actor_count == Digest::kMaxActors);
  CHECK(line.has_more_actors);
  CHECK(account.sent[0].email.totals.ranked().at(0).count == 30'000);
  CHECK_FALSE(account.records.contains(key_of(kDigestSpace, 1)));
}

TEST_CASE("cancelling") {
  VirtualAccount account;
  hold_events(account);
  account.push({{.id = "first", .type = "typo", .json = "first"}});
  account.run_for(kSecondMs);
  account.push({{.id = "a", .group = "g", .json = "a"}, {.id = "b", .json = "b"}});
  account.push({{.id = "c", .stream = "other", .group = "g", .json = "c"}});

  SECTION("the first keeps the rest") {
    CHECK(account.cancel({.ids = {"first", "unknown"}}) == 1);
    account.run_for(kHourMs);
    CHECK(account.events_of(1) == std::vector<std::string>{"a", "b"});
    CHECK(account.sent.at(0).email.totals.ranked().size() == 1);
    CHECK(account.sent[0].email.oldest_ms == kSecondMs);
  }
  SECTION("a group reaches every stream, once") {
    CHECK(account.cancel({.groups = {"g"}}) == 2);
    CHECK(account.cancel({.ids = {"a"}, .groups = {"g"}}) == 0);
    account.run_for(kHourMs);
    REQUIRE(account.sent.size() == 1);
    CHECK(account.events_of(1) == std::vector<std::string>{"first", "b"});
  }
  SECTION("all sends nothing, and the ids still count as seen") {
    CHECK(account.cancel({.ids = {"first", "a", "b", "c"}}) == 4);
    account.restart();
    CHECK(account.push({{.id = "b"}}).duplicates == 1);
    account.run_for(kDayMs);
    CHECK(account.sent.empty());
    CHECK(account.head().email().counters.cancelled == 4);
  }
  SECTION("what was sent is too late") {
    account.run_for(kHourMs);
    CHECK(account.cancel({.ids = {"a"}}) == 0);
  }
}

TEST_CASE("at the bound, reject names what it left out, and takes it later") {
  VirtualAccount account;
  hold_events(account, {{"maxPending", 10}});
  const IntakeResult result = account.push(numbered("a", 12));
  CHECK(result.not_stored == std::vector<std::uint32_t>{10, 11});
  CHECK(result.limit == "10 pending events");
  account.run_for(kHourMs);
  CHECK(account.push(numbered("a", 12)).accepted == 2);
}

TEST_CASE("at the bound, drop-oldest keeps the newest details and every total") {
  VirtualAccount account;
  hold_events(account, {{"maxPending", 10}, {"dropOldest", 1}});
  account.push(numbered("quiet", 2, "other"));
  account.push(std::vector<TestEvent>(7, {.type = "old"}));
  for (const char* prefix : {"a", "b", "c"}) CHECK(account.push(numbered(prefix, 6)).accepted == 6);
  account.restart();
  CHECK(account.push(numbered("a", 6)).duplicates == 6);
  account.run_for(kHourMs);

  CHECK(account.events_of(1).size() == 2);
  const Email& email = account.sent.at(1).email;
  CHECK(email.count == 25);
  CHECK(email.dropped.count == 17);
  CHECK(email.totals.ranked().at(0).count == 18);
  CHECK(email.totals.ranked().at(1).count == 7);
  CHECK(account.events_of(2) ==
        std::vector<std::string>{"b4", "b5", "c0", "c1", "c2", "c3", "c4", "c5"});
}

}  // namespace sumbucket::test
