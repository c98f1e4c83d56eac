#include <catch2/catch_test_macros.hpp>
#include <random>
#include <set>

#include "virtual_account.h"
#include "virtual_topic.h"

namespace sumbucket::test {
namespace {

// Each account's deliveries, as their events' JSON with spaces between.
using Received = std::map<std::string, std::vector<std::string>>;

void record_in(VirtualTopic& topic, Received& received) {
  topic.deliver = [&](const std::string& account, std::string_view lines, Hash64) {
    std::string text;
    for (const Event& event : parse_event_lines(lines))
      text.append(text.empty() ? "" : " ").append(event.json);
    received[account].push_back(text);
    return std::string();
  };
}

}  // namespace

TEST_CASE("a batch reaches each subscriber as one delivery of what it watches") {
  VirtualTopic topic;
  Received received;
  record_in(topic, received);
  topic.push({fact("pump/p", "1"), {.json = "early"}});
  topic.subscribe({{"all", "", Interests{}},
                   {"keys", "", Interests{.keys = {"pump/*"}}},
                   {"either", "", Interests{.keys = {"fan"}, .types = {"note"}}},
                   {"none", "", Interests{.keys = {"pump"}}}});
  const IntakeResult result = topic.push({fact("pump/p", "1"),
                                          fact("pump/t", "2"),
                                          fact("fan", "3"),
                                          {.id = "n", .type = "note", .json = "note"},
                                          {.id = "n"}});
  topic.run_for(0);

  CHECK(result.unchanged == 1);
  CHECK(result.duplicates == 1);
  CHECK(received == Received{{"all", {"pump/t=2 fan=3 note"}},
                             {"keys", {"pump/t=2"}},
                             {"either", {"fan=3 note"}}});
  CHECK(topic.head().backlog_bytes == 0);
}

TEST_CASE("a batch of several rows is still one delivery") {
  VirtualTopic topic;
  Received received;
  record_in(topic, received);
  topic.subscribe({{"a", "", Interests{}}});
  topic.push(std::vector<TestEvent>(5000, {.json = std::string(1000, 'x')}));
  topic.push({{.json = "next"}});
  topic.run_for(0);
  REQUIRE(received["a"].size() == 2);
  CHECK(received["a"][1] == "next");
}

TEST_CASE("10,000 subscribers each take a batch exactly once, through crashes and failures") {
  std::mt19937 random(9);
  std::map<std::string, VirtualAccount> accounts;
  VirtualTopic topic;
  std::size_t calls = 0;
  topic.crashes = [&] { return random() % 4 == 0; };
  topic.deliver = [&](const std::string& account, std::string_view lines, Hash64 incarnation) {
    ++calls;
    const auto luck = random() % 50;
    if (luck != 0) accounts[account].take(lines, incarnation);
    return std::string(luck <= 1 ? "lost, or only its reply was" : "");
  };
  std::vector<Subscription> subscriptions;
  subscriptions.reserve(10'000);
  for (int i = 0; i < 10'000; ++i)
    subscriptions.push_back({"u" + std::to_string(i), "", Interests{}});
  topic.subscribe(subscriptions);
  topic.push({{}, {}});
  topic.run_for(20 * kSecondMs);
  topic.push({{}});
  topic.run_for(kDayMs);

  CHECK(calls > 12'000);
  REQUIRE(accounts.size() == 10'000);
  for (auto& [name, account] : accounts) REQUIRE(account.head().email().counters.accepted == 3);
  CHECK(topic.head().first_position == 3);
}

TEST_CASE("a failing subscriber holds up no other, is listed, and catches up in one delivery") {
  VirtualTopic topic;
  Received received;
  record_in(topic, received);
  topic.deliver = [&, record = topic.deliver](const std::string& account, std::string_view lines,
                                              Hash64 from) {
    return account == "slow" && topic.now_ms < kHourMs ? "busy" : record(account, lines, from);
  };
  topic.subscribe({{"quick", "", Interests{}}, {"slow", "", Interests{}}});
  for (const char* json : {"1", "2", "3"}) {
    topic.push({{.json = json}});
    topic.run_for(0);
    CHECK(received["quick"].back() == json);
    topic.run_for(kMinuteMs);
  }
  SubscriberPage failing;
  topic.write([&](TopicTurn& turn) { failing = list_subscribers(turn, "", true); });
  REQUIRE(failing.subscribers.size() == 1);
  CHECK(failing.subscribers[0].error == "busy");

  SECTION("once it recovers") {
    topic.run_for(2 * kHourMs);
    CHECK(received["slow"] == std::vector<std::string>{"1 2 3"});
  }
  SECTION("or the topic is emptied, and nothing is left") {
    topic.subscribe({{"quick"}, {"slow"}});
    topic.run_for(0);
    CHECK_FALSE(topic.stored_head);
  }
}

TEST_CASE("subscribers are listed in order, however they were added and removed") {
  std::mt19937 random(2);
  VirtualTopic topic;
  std::set<std::string> expected;
  for (int round = 0; round < 30; ++round) {
    std::map<std::string, bool> joins;
    for (int i = 0; i < 300; ++i)
      joins[std::to_string(random() % 3000)] = random() % 30 >= static_cast<unsigned>(round);
    std::vector<Subscription> changes;
    for (const auto& [account, is_joining] : joins) {
      changes.push_back({account, "", is_joining ? std::optional(Interests{}) : std::nullopt});
      is_joining ? (void)expected.insert(account) : (void)expected.erase(account);
    }
    topic.subscribe(changes);
  }
  std::vector<std::string> listed;
  for (SubscriberPage page{.has_more = true}; page.has_more;) {
    topic.write([&](TopicTurn& turn) {
      page = list_subscribers(turn, listed.empty() ? "" : listed.back(), false);
    });
    for (const Subscriber& subscriber : page.subscribers) listed.push_back(subscriber.account);
  }
  CHECK(listed == std::vector(expected.begin(), expected.end()));
  CHECK(subscriber_count(topic.head()) == expected.size());
}

}  // namespace sumbucket::test
