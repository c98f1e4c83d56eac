// Several actors against one another, with no JavaScript.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "actors/local/local_host.h"

namespace sumbucket::test {
namespace {

using namespace local;

constexpr Millis kStartMs = 1'000'000 * kMinuteMs;
constexpr const char* kOneEvent = "\t\t\tnews\t\t\t\t\t\t\t\t{}\n";

// A topic with three subscribers, and a provider that takes one email a second.
class Newsroom {
 public:
  Newsroom() {
    host.now_ms = kStartMs;
    ask({"topic", "news"}, "subscribe",
        R"([{"account":"ann","address":"ann@example.com"},
            {"account":"bo","address":"bo@example.com"},
            {"account":"cy","address":"cy@example.com"}])");
  }

  void ask(ActorId id, std::string operation, std::string payload) {
    std::string reply;
    host.send(std::move(id), {std::move(operation), std::move(payload)},
              [&](const std::string& given) { reply = given; });
    run_for(0);
    REQUIRE(reply.starts_with("{\"value\":"));
  }

  void run_for(Millis duration_ms) {
    const Millis end_ms = host.now_ms + duration_ms;
    while (host.next_due_ms() <= end_ms) {
      host.now_ms = std::max(host.now_ms, host.next_due_ms());
      host.work();
      for (const Delivery& delivery : std::exchange(open_, {})) {
        if (!is_provider_down) inboxes[delivery.actor.name].push_back(delivery.frozen);
        host.settle(delivery.number, is_provider_down ? fault_reply("down")
                                                      : value_reply(R"({"actor_class":"sent"})"));
      }
    }
    host.now_ms = end_ms;
  }

  bool is_provider_down = false;

  std::map<std::string, std::vector<std::string>> inboxes;
  Host host{R"({"providers":[{"name":"smtp","sendsPerSecond":1}]})",
            {{[](auto&&...) { return Content{"mail"}; }},
             [this](Delivery delivery) { open_.push_back(std::move(delivery)); },
             [](const Mishap& mishap) { FAIL_CHECK(mishap.message); }}};

 private:
  std::vector<Delivery> open_;
};

TEST_CASE_METHOD(Newsroom, "a topic's event reaches each subscriber whose address wants it") {
  ask({"address", "bo@example.com"}, "optOut", R"({"account":"bo","optedOut":true})");
  ask({"topic", "news"}, "publish", kOneEvent);
  run_for(kHourMs);

  CHECK(inboxes["ann"].size() == 1);
  CHECK(inboxes["bo"].empty());
  CHECK(inboxes["cy"].size() == 1);
}

TEST_CASE_METHOD(Newsroom, "an outage ends in two emails at most, however many events it held") {
  is_provider_down = true;
  for (int minute = 0; minute < 60; ++minute) {
    ask({"topic", "news"}, "publish", kOneEvent);
    run_for(kMinuteMs);
  }
  is_provider_down = false;
  run_for(2 * kHourMs);

  REQUIRE(inboxes.size() == 3);
  for (const auto& [account, emails] : inboxes) CHECK(emails.size() <= 2);
}

TEST_CASE_METHOD(Newsroom, "once retention has ended, no actor asks to be woken") {
  ask({"topic", "news"}, "publish", kOneEvent);
  run_for(kHourMs);
  REQUIRE(host.next_due_ms() != kNever);
  run_for(60 * kDayMs);
  CHECK(host.next_due_ms() == kNever);
}

}  // namespace
}  // namespace sumbucket::test
