#include "actors/pacer/pacer.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "delivery/retry.h"
#include "virtual_account.h"

namespace sumbucket::test {
namespace {

using Rank = Ticket::Rank;

// Accounts that each want one send, and ask again when their ticket says.
class Crowd : public Virtual<PacerTurn> {
 public:
  double sends_per_second = 10;
  std::function<Outcome()> provider = [] { return Outcome{.took_ms = 300}; };
  std::vector<Millis> starts_ms;
  std::vector<Rank> start_ranks;
  std::size_t asks = 0;

  void add(int accounts, Millis at_ms, Rank rank = Rank::kNew) {
    for (int i = 0; i < accounts; ++i) plan(at_ms, [this, rank] { ask(rank); });
  }

  void drain() {
    while (!agenda_.empty()) {
      auto next = agenda_.extract(agenda_.begin());
      now_ms = next.key();
      next.mapped()();
    }
  }

  std::size_t busiest_second() const {
    std::ptrdiff_t most = 0;
    for (auto start = starts_ms.begin(); start != starts_ms.end(); ++start)
      most = std::max(most, std::lower_bound(start, starts_ms.end(), *start + kSecondMs) - start);
    return static_cast<std::size_t>(most);
  }

 private:
  void plan(Millis at_ms, std::function<void()> step) { agenda_.emplace(at_ms, std::move(step)); }

  void ask(Rank rank) {
    ++asks;
    std::variant<InFlight, Ticket> answer;
    write([&](PacerTurn& turn) { answer = ask_to_send(turn, rank, sends_per_second); });
    if (const auto* ticket = std::get_if<Ticket>(&answer)) {
      REQUIRE(ticket->at_ms > now_ms);
      plan(ticket->at_ms, [this, next = ticket->rank] { ask(next); });
      return;
    }
    starts_ms.push_back(now_ms);
    start_ranks.push_back(rank);
    const Outcome outcome = provider();
    plan(now_ms + outcome.took_ms, [this, outcome, permit = std::get<InFlight>(answer).number] {
      write([&](PacerTurn& turn) {
        return_permit(turn, permit);
        learn_from(turn, outcome);
      });
    });
  }

  std::multimap<Millis, std::function<void()>> agenda_;
};

}  // namespace

TEST_CASE("2,000 accounts woken together drain at the rate, asking a few times each") {
  const auto [rate, latency_ms] =
      GENERATE(std::pair(1.5, 300), std::pair(10.0, 300), std::pair(10.0, 5000));
  CAPTURE(rate, latency_ms);
  Crowd crowd;
  crowd.sends_per_second = rate;
  crowd.provider = [took_ms = latency_ms] { return Outcome{.took_ms = took_ms}; };
  crowd.add(2000, 0);
  crowd.drain();
  CHECK(crowd.starts_ms.size() == 2000);
  CHECK(static_cast<double>(crowd.busiest_second()) <= rate + 1);
  CHECK(static_cast<double>(crowd.starts_ms.back()) <= 1.05 * 2000 / rate * kSecondMs);
  CHECK(crowd.asks <= std::size_t{4} * 2000);
}

TEST_CASE("a provider that stalls is not given ever more sends") {
  Crowd crowd;
  crowd.provider = [&] { return Outcome{.took_ms = crowd.starts_ms.size() < 50 ? 100 : 10'000}; };
  crowd.add(100, 0);
  crowd.drain();
  // At the rate alone, all the last 50 would be under way together.
  const auto stalled_ms = crowd.starts_ms.begin() + 49;
  CHECK(std::lower_bound(stalled_ms, crowd.starts_ms.end(), *stalled_ms + 10'000) - stalled_ms <=
        4);
}

TEST_CASE("Retry-After pauses every account, and no burst follows it") {
  Crowd crowd;
  crowd.provider = [&] {
    if (crowd.starts_ms.size() != 20) return Outcome{.took_ms = 10};
    return Outcome{.result = Outcome::Result::kLimited, .retry_after_ms = kMinuteMs, .took_ms = 10};
  };
  crowd.add(1000, 0);
  crowd.drain();
  CHECK(crowd.starts_ms.at(20) - crowd.starts_ms.at(19) >= kMinuteMs);
  CHECK(crowd.busiest_second() <= 11);
  CHECK(crowd.asks <= 4000);
}

TEST_CASE("urgent mail goes to the front of the queue") {
  Crowd crowd;
  crowd.add(1000, 0);
  crowd.add(1, 5050, Rank::kUrgent);
  crowd.drain();
  const auto urgent = std::ranges::find(crowd.start_ranks, Rank::kUrgent);
  CHECK(crowd.starts_ms.at(urgent - crowd.start_ranks.begin()) <= 5250);
  CHECK(crowd.busiest_second() <= 11);
}

TEST_CASE("permits that are never given back run out, and an idle pacer stores nothing") {
  Virtual<PacerTurn> pacer;
  const auto gets_permit = [&] {
    bool is_given = false;
    pacer.write([&](PacerTurn& turn) {
      is_given = std::holds_alternative<InFlight>(ask_to_send(turn, Rank::kUrgent, 1));
    });
    return is_given;
  };
  while (gets_permit()) pacer.now_ms += kSecondMs;
  CHECK(pacer.now_ms == 3 * kSecondMs);
  pacer.now_ms = kDefaultLeaseMs;
  CHECK(gets_permit());
  pacer.now_ms = pacer.wake_ms;
  pacer.write([](PacerTurn&) {});
  CHECK_FALSE(pacer.stored_head);
}

TEST_CASE("the watch for new settings lasts no longer if the clock steps back") {
  Virtual<PacerTurn> pacer;
  pacer.now_ms = 30 * kDayMs;
  pacer.write([](PacerTurn& turn) { learn_from(turn, {.result = Outcome::Result::kNeedsSetup}); });
  pacer.now_ms = kDayMs;
  pacer.write([](PacerTurn&) {});
  CHECK(pacer.wake_ms < pacer.now_ms + kMinuteMs);
  pacer.now_ms += kLongestBackOffMs;
  pacer.write([](PacerTurn&) {});
  CHECK(pacer.wake_ms > pacer.now_ms + kDayMs);
}

TEST_CASE("a bucket grows while its account waits for a permit") {
  VirtualAccount account;
  account.deployment.providers[0].sends_per_second = 1;
  account.push(numbered("a", 1));
  CHECK(account.wake(Ticket{Rank::kQueued, kMinuteMs}).empty());
  CHECK(account.reason() == "rate-limit");
  account.run_until(kMinuteMs - 1);
  account.push(numbered("b", 9));
  account.run_for(kHourMs);
  REQUIRE(account.sent.size() == 1);
  CHECK(account.sent[0].email.count == 10);
}

}  // namespace sumbucket::test
