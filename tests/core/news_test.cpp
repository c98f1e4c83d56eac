#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "replay/compare.h"
#include "replay/replay.h"
#include "replay/summary.h"
#include "replay/titles.h"
#include "virtual_account.h"

namespace sumbucket::test {
namespace {

struct Timed {
  Millis at_ms;
  std::string title;
};

std::string any_word(std::mt19937& random) {
  std::string word(4 + random() % 5, 'a');
  for (char& letter : word) letter = static_cast<char>('a' + random() % 26);
  return word;
}

std::string any_sentence(std::mt19937& random) {
  std::string sentence = any_word(random);
  for (auto more = 2 + random() % 6; more > 0; --more) sentence += " " + any_word(random);
  return sentence;
}

// One event every two seconds.
std::vector<Timed> storm_of(Millis span_ms, const std::function<std::string(Millis)>& title_at) {
  std::vector<Timed> events;
  for (Millis at_ms = 0; at_ms < span_ms; at_ms += 2 * kSecondMs)
    events.push_back({at_ms, title_at(at_ms)});
  return events;
}

std::string time_out(Millis at_ms) { return "Request " + std::to_string(at_ms) + " timed out"; }

using Sends = std::vector<std::pair<Millis, std::string_view>>;

// When emails went for that reason. The service and a replay must agree on every email.
std::vector<Millis> sends_ms_for(Reason reason, const std::vector<Timed>& events,
                                 const PolicyChanges& changes = {}) {
  VirtualAccount account;
  account.change({.overrides = for_all_streams(changes)});
  const Millis start_ms = account.now_ms;
  std::vector<Trace::Event> recorded;
  for (const auto& [at_ms, title] : events) {
    account.run_until(start_ms + at_ms);
    account.push({{.type = "", .json = R"({"title":")" + title + "\"}"}});
    recorded.push_back({start_ms + at_ms});
  }
  account.run_for(kDayMs);
  Sends served;
  std::vector<Millis> wanted_ms;
  for (const SentEmail& sent : account.sent) {
    served.emplace_back(sent.at_ms, name_of(sent.email.reason));
    if (sent.email.reason == reason) wanted_ms.push_back(sent.at_ms - start_ms);
  }

  const Policy policy = changed({}, changes);
  look_through(
      recorded,
      [&](std::uint32_t row) { return Observation{.titled = {.title = events[row].title}}; },
      policy);
  const Trace trace(recorded);
  Sends replayed;
  for (const auto& send : replay_sends(trace, policy))
    replayed.emplace_back(send.at_ms, name_of(send.reason));
  CHECK(replayed == served);
  const Breaches breaches = summarize(trace, policy).breaches;
  CHECK(breaches.unaccounted + breaches.late_after_quiet + breaches.over_max_wait == 0);
  return wanted_ms;
}

std::vector<Millis> early_sends_ms(const std::vector<Timed>& events) {
  return sends_ms_for(Reason::kNewKind, events);
}

}  // namespace

TEST_CASE("a new kind goes within a minute, wherever it falls between two looks") {
  for (Millis news_ms = 3 * kMinuteMs; news_ms < 4 * kMinuteMs; news_ms += 14 * kSecondMs) {
    const auto sends_ms = early_sends_ms(storm_of(6 * kMinuteMs, [&](Millis at_ms) {
      return at_ms == news_ms ? "Disk failed on db-3" : time_out(at_ms);
    }));
    REQUIRE(sends_ms.size() == 1);
    CHECK(sends_ms.front() >= news_ms + 10 * kSecondMs);
    CHECK(sends_ms.front() <= news_ms + kMinuteMs);
  }
}

TEST_CASE("in a slow storm, one new kind does not hide the next") {
  std::vector<Timed> events;
  for (Millis at_ms = 0; at_ms < 10 * kMinuteMs; at_ms += 20 * kSecondMs)
    events.push_back({at_ms, time_out(at_ms)});
  events[12].title = "Cache warmed";
  events[17].title = "Disk failed on db-3";
  CHECK(early_sends_ms(events).size() == 2);
}

TEST_CASE("at most six recaps an hour go early") {
  std::mt19937 random(1);
  const auto sends_ms = early_sends_ms(storm_of(70 * kMinuteMs, [&](Millis at_ms) {
    return at_ms % (3 * kMinuteMs) == 0 ? any_sentence(random) : time_out(at_ms);
  }));
  REQUIRE(sends_ms.size() > 6);
  for (std::size_t index = 6; index < sends_ms.size(); ++index)
    CHECK(sends_ms[index] - sends_ms[index - 6] >= kHourMs);
}

TEST_CASE("what is no surprise sends nothing early") {
  std::mt19937 random(2);
  std::function<std::string(Millis)> title_at;
  SECTION("every title differs") {
    title_at = [&](Millis) { return any_sentence(random); };
  }
  SECTION("a template has ever new names") {
    title_at = [&](Millis) { return "Login failed for user " + any_word(random); };
  }
  SECTION("someone new does what others have done") {
    title_at = [](Millis at_ms) {
      return std::string(at_ms == 9 * kMinuteMs ? "Dee" : "Ann") + " commented on Q3 plan";
    };
  }
  SECTION("there are no titles") {
    title_at = [](Millis) { return ""; };
  }
  SECTION("the storm began with one-off lines") {
    title_at = [&](Millis at_ms) {
      return at_ms < kMinuteMs ? any_sentence(random) : time_out(at_ms);
    };
  }
  CHECK(early_sends_ms(storm_of(40 * kMinuteMs, title_at)).empty());
}

TEST_CASE("the same event every five minutes makes at most twelve emails a day") {
  std::vector<Timed> events;
  for (Millis at_ms = 0; at_ms < kDayMs; at_ms += 5 * kMinuteMs)
    events.push_back({at_ms, "Backup failed"});
  std::vector<Millis> minutes = sends_ms_for(Reason::kRepeat, events);
  for (Millis& each : minutes) each /= kMinuteMs;
  CHECK(minutes == std::vector<Millis>{40, 100, 220, 460, 940, 1660});
  CHECK(sends_ms_for(Reason::kRepeat, events, {{"repeatWait", 2 * kHourMs}}).size() == 14);
}

TEST_CASE("a replay sends what the service does, through repeats, news and surges") {
  std::mt19937 random(4);
  const std::array<PolicyChanges, 4> policies{{{},
                                               {{"repeats", 1}},
                                               {{"repeats", 1}, {"emailsPerHour", 2}},
                                               {{"minWait", 20'000}, {"repeatWait", 600'000}}}};
  for (const PolicyChanges& policy : policies) {
    std::vector<Timed> events;
    Millis at_ms = 0;
    for (int spell = 0; spell < 40; ++spell) {
      const bool is_burst = random() % 8 == 0;
      for (int left = is_burst ? 40 : 5; left > 0; --left) {
        at_ms += 1 + static_cast<Millis>(random() % (is_burst ? 3 * kSecondMs : 25 * kMinuteMs));
        const auto sort = random() % 30;
        events.push_back({at_ms, sort == 0  ? any_sentence(random)
                                 : is_burst ? time_out(at_ms)
                                            : "Backup failed"});
      }
    }
    CHECK(!sends_ms_for(Reason::kRepeat, events, policy).empty());
  }
}

TEST_CASE("by default an hour has at most twelve emails, and no promise is broken for that") {
  std::mt19937 random(3);
  std::vector<Trace::Event> events;
  for (std::uint32_t account = 0; account < 200; ++account) {
    Millis at_ms = 0;
    for (int count = 0; count < 40; ++count)
      events.push_back({at_ms += static_cast<Millis>(random() % (6 * kMinuteMs)), account});
  }
  const Trace trace(events);
  CHECK(score_policy(trace, {.emails_per_hour = 500}).worst_hour_emails > 12);
  const Score score = score_policy(trace, {});
  CHECK(score.worst_hour_emails <= 12);
  CHECK(score.longest_wait_ms <= Policy{}.max_wait_ms);
  CHECK(score_policy(trace, {.email_cost_ms = kMinuteMs}).worst_hour_emails > 20);
  CHECK(score_policy(trace, {.max_wait_ms = kMinuteMs}).worst_hour_emails > 20);
}

}  // namespace sumbucket::test
