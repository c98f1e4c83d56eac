#include "replay/replay.h"

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <tuple>
#include <vector>

#include "replay/audit.h"
#include "replay/series_replay.h"
#include "replay/summary.h"

namespace sumbucket {
namespace {

using Events = std::vector<Trace::Event>;
using SendRows = std::vector<std::tuple<Millis, std::uint32_t, std::uint32_t>>;
using SeriesRows = std::vector<std::tuple<Millis, std::uint32_t, std::uint32_t, double, double>>;

// Every bucket stays open for exactly `window_ms`, whatever the policy would bet.
Policy fixed_window(Millis window_ms) {
  return {.max_wait_ms = window_ms, .min_wait_ms = window_ms};
}

SendRows send_rows(const Events& events, const Policy& policy) {
  SendRows rows;
  for (const Send& send : replay_sends(Trace(events), policy)) {
    rows.emplace_back(send.at_ms, send.account, send.count);
  }
  return rows;
}

SeriesRows series_rows(const Trace& trace, const Policy& policy) {
  SeriesRows rows;
  SeriesReplay replay(trace, policy);
  while (const std::optional<SeriesRow> row = replay.next()) {
    rows.emplace_back(row->minute_ms, row->account, row->sample.count, row->sample.speed,
                      row->sample.acceleration);
  }
  return rows;
}

// One account after another, stepping from event to event as the service does, then sorted.
SeriesRows series_rows_by_sorting(const Trace& trace, const Policy& policy) {
  SeriesRows rows;
  for (std::uint32_t account = 0; account < trace.account_count(); ++account) {
    Stream stream;
    const auto close_minutes = [&](Millis now_ms) {
      stream.series.advance(now_ms, stream.bucket.count > 0, [&](Millis at_ms, const Sample& one) {
        rows.emplace_back(at_ms, account, one.count, one.speed, one.acceleration);
      });
    };
    const auto run_until = [&](Millis now_ms) {
      if (stream.bucket.count > 0 && is_due(stream, now_ms)) {
        close_minutes(stream.bucket.due_ms);
        close(stream, stream.bucket.due_ms);
      }
      close_minutes(now_ms);
    };
    for (const Arrival& arrival : trace.arrivals(account)) {
      run_until(arrival.at_ms);
      arrive(stream, arrival, policy);
    }
    run_until(kNever);
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

// Gaps sit on and beside the limits that matter: a minute, the quiet period and the longest wait.
Trace random_trace(unsigned seed) {
  constexpr std::array<Millis, 12> kGapsMs{
      0,      1,      700,          7000,     20'000,         60'000,
      60'000, 61'000, kQuietMs - 1, kQuietMs, 30 * kMinuteMs, 8 * kDayMs};
  std::mt19937 random(seed);
  Events events;
  for (std::uint32_t account = 0; account < 4; ++account) {
    Millis at_ms = -kHourMs;
    for (int run = 0; run < 12; ++run) {
      const Millis gap_ms = kGapsMs[random() % kGapsMs.size()];
      for (auto left = 1 + random() % 40; left > 0; --left) {
        events.push_back({at_ms += gap_ms, account, static_cast<std::uint32_t>(random() % 3)});
      }
    }
  }
  return Trace(events);
}

Breaches breaches_of(const std::vector<Arrival>& arrivals, const std::vector<Send>& sends) {
  Breaches breaches;
  audit(arrivals, sends, Policy{}, breaches);
  return breaches;
}

TEST_CASE("a deadline fires before an arrival at the same time") {
  const Events events{{0, 0}, {999, 0}, {1000, 0}};
  CHECK(send_rows(events, fixed_window(1000)) == SendRows{{1000, 0, 2}, {2000, 0, 1}});
}

TEST_CASE("sends are in time order, and ties in account order") {
  const Events events{{5, 1}, {5, 0}, {5, 0}, {2, 2}, {kDayMs, 0}};
  CHECK(send_rows(events, Policy{}) == SendRows{{2, 2, 1}, {5, 0, 2}, {5, 1, 1}, {kDayMs, 0, 1}});
}

TEST_CASE("a lone event's series is its own minute and 15 empty ones") {
  const SeriesRows rows = series_rows(Trace(Events{{90'000, 0}}), Policy{});
  REQUIRE(rows.size() == 16);
  CHECK(rows[0] == SeriesRows::value_type{60'000, 0, 1, 0, 0});
  CHECK(rows[1] == SeriesRows::value_type{120'000, 0, 0, -0.5, -0.25});
  CHECK(std::get<0>(rows.back()) == 16 * kMinuteMs);
}

TEST_CASE("a series lives on while an email is pending") {
  const Trace trace(Events{{0, 0}});
  CHECK(series_rows(trace, fixed_window(20 * kMinuteMs - 1)).size() == 20);
  CHECK(series_rows(trace, fixed_window(20 * kMinuteMs)).size() == 21);
}

TEST_CASE("on random traffic the streamed series is exact and every promise is kept") {
  const std::array<Policy, 4> policies{Policy{}, Policy{.email_cost_ms = kHourMs},
                                       Policy{.max_wait_ms = 0}, fixed_window(20 * kMinuteMs)};
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Trace trace = random_trace(seed);
    const Policy& policy = policies[seed % policies.size()];
    REQUIRE(series_rows(trace, policy) == series_rows_by_sorting(trace, policy));
    const Breaches breaches = summarize(trace, policy).breaches;
    CHECK(breaches.unaccounted == 0);
    CHECK(breaches.late_after_quiet == 0);
    CHECK(breaches.over_max_wait == 0);
  }
}

TEST_CASE("the audit finds events that are lost, repeated or sent before they arrive") {
  const std::vector<Arrival> arrivals{{0, 1}, {10, 3}};
  CHECK(breaches_of(arrivals, {{0, 0, 1}, {10, 0, 3}}).unaccounted == 0);
  CHECK(breaches_of(arrivals, {{0, 0, 1}}).unaccounted == 3);
  CHECK(breaches_of(arrivals, {{0, 0, 1}, {10, 0, 3}, {20, 0, 3}}).unaccounted == 3);
  CHECK(breaches_of(arrivals, {{0, 0, 4}}).unaccounted > 0);
}

TEST_CASE("the audit finds each timing promise broken by a millisecond") {
  const Millis limit_ms = Policy{}.max_wait_ms;
  CHECK(breaches_of({{0, 2}}, {{1, 0, 2}}).late_after_quiet == 2);
  const std::vector<Send> second_held{{0, 0, 1}, {kQuietMs + 1, 0, 1}};
  CHECK(breaches_of({{0, 1}, {kQuietMs, 1}}, second_held).late_after_quiet == 1);
  CHECK(breaches_of({{0, 1}, {kQuietMs - 1, 1}}, second_held).late_after_quiet == 0);
  CHECK(breaches_of({{0, 1}, {5, 1}}, {{0, 0, 1}, {limit_ms + 5, 0, 1}}).over_max_wait == 0);
  CHECK(breaches_of({{0, 1}, {5, 1}}, {{0, 0, 1}, {limit_ms + 6, 0, 1}}).over_max_wait == 1);
}

TEST_CASE("the summary counts events, accounts and emails by reason") {
  const Events events{{-7, 2}, {3, 0}, {3, 0}, {3, 0}, {kHourMs, 0}};
  const Summary summary = summarize(Trace(events), Policy{});
  CHECK(summary.events == 5);
  CHECK(summary.accounts == 2);
  CHECK(summary.start_ms == -7);
  CHECK(summary.end_ms == kHourMs);
  CHECK(summary.score.emails == 3);
  CHECK(summary.largest_email_events == 3);
  REQUIRE(summary.reasons.size() == 2);
  CHECK(summary.reasons[0].reason == Reason::kFirst);
  CHECK(summary.reasons[0].emails == 2);
  CHECK(summary.reasons[0].events == 4);
  CHECK(summary.reasons[1].reason == Reason::kQuiet);
}

}  // namespace
}  // namespace sumbucket
