// Quiet hours and digest times, in a zone whose clocks change.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <chrono>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

using std::chrono::March;
using std::chrono::October;

constexpr Millis at(int hours, int minutes = 0) { return hours * kHourMs + minutes * kMinuteMs; }

constexpr Millis utc(std::chrono::month month, int day, Millis time_ms) {
  const std::chrono::sys_days date = std::chrono::year(2026) / month / day;
  return date.time_since_epoch().count() * kDayMs + time_ms;
}

// On Sunday 29 March 02:00 becomes 03:00; on Sunday 25 October 03:00 becomes 02:00.
Zone paris() {
  return Zone({{0, at(1)}, {utc(March, 29, at(1)), at(2)}, {utc(October, 25, at(1)), at(1)}});
}

struct Parisian : VirtualAccount {
  Parisian(Millis start_ms, PreferencesChange preferences) {
    now_ms = start_ms;
    deployment.zone_named = [](std::string_view name) {
      return name == "Europe/Paris" ? paris() : Zone();
    };
    preferences.time_zone = "Europe/Paris";
    change({.preferences = std::move(preferences)});
  }

  void push_at(Millis at_ms, const TestEvent& event = {}) {
    run_until(at_ms);
    push({event});
    run_for(0);
  }

  std::vector<Millis> send_times() const {
    std::vector<Millis> times;
    times.reserve(sent.size());
    for (const SentEmail& email : sent) times.push_back(email.at_ms);
    return times;
  }
};

const PreferencesChange kNights{.quiet_hours = QuietHours{at(22), at(8)}};

}  // namespace

TEST_CASE("events at 23:00 and 02:00 are one email at 08:00, also when the clocks change") {
  const auto [evening_ms, morning_ms] =
      GENERATE(std::pair(utc(March, 20, at(22)), utc(March, 21, at(7))),
               std::pair(utc(March, 28, at(22)), utc(March, 29, at(6))),
               std::pair(utc(October, 24, at(21)), utc(October, 25, at(7))));
  Parisian account(evening_ms, kNights);
  account.push_at(evening_ms);
  account.push_at(evening_ms + at(3));
  CHECK(account.reason() == "quiet-hours");
  account.run_for(kDayMs);
  REQUIRE(account.send_times() == std::vector{morning_ms});
  CHECK(account.sent[0].email.count == 2);
  CHECK(account.sent[0].email.reason == Reason::kQuietHours);
}

TEST_CASE("quiet hours that end at a skipped or repeated time end when it is first reached") {
  const QuietHours hours{at(22), at(2, 30)};
  CHECK(outside_quiet_hours(hours, paris(), utc(March, 28, at(22))) == utc(March, 29, at(1)));
  CHECK(outside_quiet_hours(hours, paris(), utc(October, 24, at(22))) ==
        utc(October, 25, at(0, 30)));
}

TEST_CASE("urgent events and a flush pass quiet hours") {
  const Millis night_ms = utc(March, 20, at(23));
  Parisian account(night_ms, kNights);
  account.push_at(night_ms);
  account.push_at(night_ms + at(1), {.urgent = true});
  account.run_for(at(1));
  account.write([](Turn& turn) { return flush(turn) == 1; });
  account.run_for(kDayMs);
  CHECK(account.send_times() == std::vector{night_ms + at(1), night_ms + at(2)});
}

TEST_CASE("a retry waits out quiet hours") {
  const Millis dusk_ms = utc(March, 20, at(20, 59));
  Parisian account(dusk_ms, kNights);
  account.mailer = [&](const Leased&) {
    return account.now_ms < dusk_ms + at(1) ? Outcome::Result::kRetry : Outcome::Result::kSent;
  };
  account.push_at(dusk_ms);
  account.run_for(kDayMs);
  CHECK(account.send_times() == std::vector{utc(March, 21, at(7))});
}

TEST_CASE("ending quiet hours early releases what they held") {
  const Millis night_ms = utc(March, 20, at(23));
  Parisian account(night_ms, kNights);
  account.push_at(night_ms);
  account.run_for(at(1));
  account.change({.preferences = {.quiet_hours = std::optional(std::optional<QuietHours>())}});
  account.run_for(0);
  CHECK(account.send_times() == std::vector{night_ms + at(1)});
}

TEST_CASE("a daily 09:00 digest is at 09:00 on both sides of a clock change") {
  const auto [eve_ms, next_ms] =
      GENERATE(std::pair(utc(March, 28, at(8)), utc(March, 29, at(7))),
               std::pair(utc(October, 24, at(7)), utc(October, 25, at(8))));
  Parisian account(eve_ms - at(10), {.digest = DigestTime{.at_ms = at(9)}});
  for (Millis at_ms = account.now_ms; at_ms < next_ms; at_ms += at(0, 50)) account.push_at(at_ms);
  account.run_for(3 * kDayMs);
  CHECK(account.send_times() == std::vector{eve_ms, next_ms});
}

TEST_CASE("a digest time that the clocks skip or repeat comes once") {
  const DigestTime digest{.at_ms = at(2, 30)};
  CHECK(next_digest_ms(digest, paris(), utc(March, 28, at(12))) == utc(March, 29, at(1)));
  CHECK(next_digest_ms(digest, paris(), utc(October, 24, at(12))) == utc(October, 25, at(0, 30)));
  // 02:10 for the second time.
  CHECK(next_digest_ms(digest, paris(), utc(October, 25, at(1, 10))) ==
        utc(October, 26, at(1, 30)));
}

TEST_CASE("a weekly digest goes on its day, and an empty week sends nothing") {
  const Millis tuesday_ms = utc(March, 24, at(12));
  Parisian account(tuesday_ms, {.digest = DigestTime{.is_weekly = true, .at_ms = at(9)}});
  account.push_at(tuesday_ms);
  account.push_at(tuesday_ms + 3 * kDayMs);
  account.run_for(3 * kWeekMs);
  REQUIRE(account.send_times() == std::vector{utc(March, 30, at(7))});
  CHECK(account.sent[0].email.count == 2);
}

}  // namespace sumbucket::test
