#include <catch2/catch_test_macros.hpp>
#include <random>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

using Op = ConditionStep::Op;

std::map<std::string, std::string> facts_of(VirtualAccount& account) {
  std::map<std::string, std::string> facts;
  account.read([&](Turn& turn) {
    for (const Fact& fact : list_facts(turn, {.limit = kMaxFacts}).facts)
      facts[fact.key] = fact.value;
  });
  return facts;
}

Rule rule(const std::string& name, Condition condition) {
  return {name, std::move(condition), "",
          lines_of({{.stream = "rules", .type = name, .json = R"({"rule":1})"}})};
}

Truth truth(const Condition& condition,
            const std::map<std::string, std::string, std::less<>>& facts) {
  return evaluate(condition,
                  [&](std::string_view key) -> BeforeAndAfter<std::optional<std::string_view>> {
                    const auto found = facts.find(key);
                    if (found == facts.end()) return {};
                    return {std::nullopt, found->second};
                  })
      .after;
}

}  // namespace

TEST_CASE("an unchanged fact sends nothing, moves no series, and writes only the head") {
  VirtualAccount account;
  account.push({fact("pressure", "4.2")});
  account.run_for(kSecondMs);
  account.restart();
  account.rows_written = 0;
  const IntakeResult result = account.push({fact("pressure", "4.2"), fact("pressure", "4.2")});
  CHECK(result.accepted == 2);
  CHECK(result.unchanged == 2);
  CHECK(account.rows_written == 1);
  CHECK(account.head().lanes.at(0).stream.series.open_count() == 1);
  account.run_for(kDayMs);
  CHECK(account.sent.size() == 1);
}

TEST_CASE("a fact lives for as long as it is reported, and retention longer") {
  VirtualAccount account;
  account.push({fact("steady", "1"), fact("gone", "1")});
  for (int day = 0; day < 30; ++day) {
    account.run_for(kDayMs);
    account.restart();
    REQUIRE(account.push({fact("steady", "1")}).unchanged == 1);
  }
  CHECK(facts_of(account).size() == 1);
  account.run_for(account.retention_ms);
  CHECK_FALSE(account.stored_head);
}

TEST_CASE("stored facts are the latest values, through seals, compaction and restarts") {
  std::mt19937 random(3);
  VirtualAccount account;
  account.change({.overrides = for_all_streams({}, {{"muted", 1}})});
  std::map<std::string, std::string> expected;
  for (int request = 0; request < 700; ++request) {
    std::vector<TestEvent> events;
    std::uint32_t unchanged = 0;
    for (std::size_t left = request % 10 == 0 ? 600 : 2; left > 0; --left) {
      const std::string key = "k" + std::to_string(random() % 1000);
      const std::string value(300, static_cast<char>('a' + random() % 3));
      unchanged += std::exchange(expected[key], value) == value ? 1 : 0;
      events.push_back(fact(key, value));
    }
    if (random() % 50 == 0) account.restart();
    REQUIRE(account.push(events).unchanged == unchanged);
  }
  account.restart();
  CHECK(facts_of(account) == expected);
  CHECK(account.head().recall.facts.bytes < 2'500'000);
  CHECK(account.head().lanes.empty());
}

TEST_CASE("at the limit of facts a new key is refused, until old ones are forgotten") {
  VirtualAccount account;
  account.change({.overrides = for_all_streams({}, {{"muted", 1}})});
  std::vector<TestEvent> events;
  events.reserve(kMaxFacts);
  for (std::size_t i = 0; i < kMaxFacts; ++i) events.push_back(fact(std::to_string(i), "0"));
  account.push(events);
  account.run_for(kDayMs);
  CHECK(account.push({fact("7", "1"), fact("new", "1")}).not_stored ==
        std::vector<std::uint32_t>{1});
  account.run_for(6 * kDayMs);
  CHECK(account.push({fact("new", "1")}).accepted == 1);
}

TEST_CASE("conditions compare numbers as numbers, and know nothing of a missing fact") {
  const ConditionStep high{Op::kGreater, "p", "9.5"};
  const ConditionStep open{Op::kEqual, "valve", "\"open\""};
  CHECK(truth({high}, {{"p", "10"}}) == Truth::kTrue);
  CHECK(truth({high}, {{"p", "9.5"}}) == Truth::kFalse);
  CHECK(truth({high}, {{"p", "-1e+21"}}) == Truth::kFalse);
  CHECK(truth({high}, {{"p", "\"10\""}}) == Truth::kUnknown);
  CHECK(truth({{Op::kAtLeast, "p", "1"}, {Op::kAtMost, "p", "1"}, {.op = Op::kAll, .operands = 2}},
              {{"p", "1"}}) == Truth::kTrue);
  CHECK(truth({{Op::kLess, "p", "1"}, {Op::kNotEqual, "p", "1"}, {.op = Op::kAny, .operands = 2}},
              {{"p", "1"}}) == Truth::kFalse);
  CHECK(truth({high, {.op = Op::kNot, .operands = 1}}, {}) == Truth::kUnknown);
  CHECK(truth({high, open, {.op = Op::kAny, .operands = 2}}, {{"p", "10"}}) == Truth::kTrue);
  CHECK(truth({high, open, {.op = Op::kAll, .operands = 2}}, {{"p", "10"}}) == Truth::kUnknown);
  CHECK(truth({high, {.op = Op::kAll, .operands = 2}}, {{"p", "10"}}) == Truth::kUnknown);
}

TEST_CASE("a rule is evaluated once a batch, on the latest values, and notifies on turning true") {
  VirtualAccount account;
  account.change({.overrides = {{.values = {"default", {}, {{"muted", 1}}}}},
                  .rules = {rule("high", {{Op::kGreater, "p", "500"}}),
                            rule("idle", {{Op::kEqual, "q", "1"}})}});
  const auto report = [&](int first, int last) {
    std::vector<TestEvent> events;
    for (int value = first; value <= last; ++value)
      events.push_back(fact("p", std::to_string(value)));
    return events;
  };

  std::vector<TestEvent> spike = report(1, 999);
  spike.push_back(fact("p", "0"));
  account.push(spike);
  account.run_for(kHourMs);
  CHECK(account.head().email().counters.evaluations == 1);
  CHECK(account.sent.empty());

  account.push(report(1, 1000));
  account.run_for(kHourMs);
  CHECK(account.events_of(1) == std::vector<std::string>{R"({"rule":1,"facts":{"p":1000}})"});

  account.push(report(2000, 2000));
  account.push(report(2000, 2000));
  account.run_for(kHourMs);
  CHECK(account.head().email().counters.evaluations == 3);
  CHECK(account.sent.size() == 1);

  account.push(report(0, 0));
  account.push(report(501, 501));
  account.run_for(kHourMs);
  CHECK(account.sent.size() == 2);
}

TEST_CASE("a new rule that already holds notifies, and setting it again does not") {
  VirtualAccount account;
  account.push({fact("p", "7")});
  for (int time = 0; time < 2; ++time) {
    account.change({.rules = {rule("high", {{Op::kGreater, "p", "5"}})}});
    account.run_for(kHourMs);
    CHECK(account.sent.size() == 2);
  }
  account.change({.rules = {{.name = "high"}}});
  account.run_for(8 * kDayMs);
  CHECK_FALSE(account.stored_head);
}

}  // namespace sumbucket::test
