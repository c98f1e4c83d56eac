#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "capacity/backtest.h"
#include "capacity/baseline.h"
#include "capacity/plan.h"
#include "load_shapes.h"

namespace sumbucket::test {
namespace {

using namespace capacity;
using Catch::Approx;

constexpr int kRushSlot = 34;

History history_of(const std::vector<Sample>& samples, const Zone& zone = {}) {
  return {samples, SizeBy::kBusiest, zone};
}

Plan plan_of(const std::vector<Sample>& samples, const Sizing& sizing = {}, const Zone& zone = {}) {
  return weekly_plan(history_of(samples, zone), sizing, std::vector<Market>(1));
}

std::vector<int> servers_of(const Plan& plan) {
  std::vector<int> servers(plan.slots.size());
  std::ranges::transform(plan.slots, servers.begin(), &PlannedSlot::servers);
  return servers;
}

std::vector<int> rush_week() {
  std::vector<int> servers(kWeekSlots);
  for (int slot = 0; slot < kWeekSlots; ++slot) servers[slot] = static_cast<int>(rush_hour(slot));
  return servers;
}

// The textbook sum, which overflows for large loads.
double erlang_c(double busy, int threads) {
  double term = 1;
  double sum = 0;
  for (int k = 0; k < threads; ++k) {
    sum += term;
    term *= busy / (k + 1);
  }
  const double queued = term * threads / (threads - busy);
  return queued / (sum + queued);
}

TEST_CASE("Little's law, rounded up to whole servers") {
  CHECK(servers_needed({500, 0.1}, {}) == 50);
  CHECK(servers_needed({500, 0.1}, {.threads = 5}) == 10);
  CHECK(servers_needed({501, 0.1}, {.threads = 5}) == 11);
  CHECK(servers_needed({0, 0.1}, {}) == 1);
  CHECK(servers_needed({1e18, 1}, {}) == kMaxServers);
}

TEST_CASE("Erlang C gives the published value, and agrees with the textbook sum") {
  CHECK(servers_needed({100.0 / 1800, 180}, {.wait = WaitTarget{20, 0.8}}) == 14);
  CHECK(chance_of_waiting(10, 14) == Approx(0.1741319).margin(1e-7));
  for (const double busy : {0.3, 7.5, 99.0, 480.0}) {
    for (const int spare : {1, 3, 20}) {
      const int threads = static_cast<int>(busy) + spare;
      CHECK(chance_of_waiting(busy, threads) == Approx(erlang_c(busy, threads)).epsilon(1e-9));
    }
  }
}

TEST_CASE("A slot is sized for its busiest interval, or its mean") {
  std::vector<Sample> samples(6, {0, 5 * kMinuteMs, 300, 1});
  for (int i = 0; i < 6; ++i) samples[i].at_ms = kFirstMondayMs + 5 * kMinuteMs * i;
  samples[2].count = 7 * 300;
  CHECK(History(samples, SizeBy::kBusiest, {})[0].demand.busy_threads() == Approx(7));
  CHECK(History(samples, SizeBy::kMean, {})[0].demand.busy_threads() == Approx(2));
}

TEST_CASE("A plan needs a week, much of it recent") {
  CHECK_FALSE(is_enough_to_plan(history_of(samples_of(6, rush_hour))));
  std::vector<Sample> samples = samples_of(7, rush_hour);
  CHECK(is_enough_to_plan(history_of(samples)));
  samples.push_back({kFirstMondayMs + 100 * kDayMs, kSlotMs, 1, 1});
  CHECK_FALSE(is_enough_to_plan(history_of(samples)));
}

TEST_CASE("A regular week is planned exactly, with no spike at the weekend") {
  CHECK(servers_of(plan_of(samples_of(GENERATE(14, 21, 35), rush_hour))) == rush_week());
}

TEST_CASE("In a first week, a quiet weekend is no outage, but a silent Tuesday is") {
  const auto office = [](int slot) { return slot / kDaySlots < 5 ? 50.0 : 2.0; };
  const Plan plan =
      plan_of(samples_of(7, [&](int slot) { return slot / kDaySlots == 1 ? 0 : office(slot); }));
  for (int slot = 0; slot < kWeekSlots; ++slot) CHECK(plan.slots[slot].servers == office(slot));
}

TEST_CASE("One outage, freak day or hole does not bend the plan, wherever it falls") {
  const double factor = GENERATE(0.0, 8.0, -1.0);
  const int days = GENERATE(14, 28);
  for (int odd_day = 0; odd_day < days; ++odd_day) {
    std::vector<Sample> samples = samples_of(days, [&](int slot) {
      return rush_hour(slot) * (slot / kDaySlots == odd_day ? factor : 1);
    });
    std::erase_if(samples, [](const Sample& sample) { return sample.count < 0; });
    CAPTURE(factor, days, odd_day);
    CHECK(servers_of(plan_of(samples)) == rush_week());
  }
}

TEST_CASE("A freak day does not bend the plan, whenever the history ends") {
  for (int start = 23 * kDaySlots; start <= 27 * kDaySlots; start += 6) {
    const std::vector<Sample> samples = samples_of(28, [&](int slot) {
      return rush_hour(slot) * (slot >= start && slot < start + kDaySlots ? 8 : 1);
    });
    CAPTURE(start);
    CHECK(servers_of(plan_of(samples)) == rush_week());
  }
}

TEST_CASE("The spike stays at 17:00 on the local clocks when they change") {
  // New York, where they went forward on 2024-03-10.
  const Zone zone({{0, -5 * kHourMs}, {1'710'054'000'000, -4 * kHourMs}});
  const auto rate_at = [&](int slot) {
    const Millis local_ms = zone.local_of(kFirstMondayMs + slot * kSlotMs);
    return rush_hour(static_cast<int>(time_of_week(local_ms) / kSlotMs));
  };
  CHECK(servers_of(plan_of(samples_of(GENERATE(33, 36, 49), rate_at), {}, zone)) == rush_week());
}

TEST_CASE("The plan follows a lasting change in rate, and in service time") {
  std::vector<Sample> samples = samples_of(35, rush_hour);
  const bool is_rate = GENERATE(true, false);
  for (Sample& sample : std::span(samples).last(std::size_t{4} * kDaySlots)) {
    (is_rate ? sample.count : sample.service_seconds) *= 1.5;
  }
  const Plan plan = plan_of(samples);
  CHECK((is_rate ? plan.rate_trend : plan.service_trend) == Approx(1.5));
  CHECK((is_rate ? plan.service_trend : plan.rate_trend) == Approx(1));
  CHECK(plan.slots[kRushSlot].need == 90);
}

TEST_CASE("Another city's customers add their own spike, on their own clocks") {
  const std::vector<Market> markets{{1, 0}, {0.5, -3 * kHourMs}};
  const Plan plan = weekly_plan(history_of(samples_of(28, rush_hour)), {}, markets);
  CHECK(plan.slots[0].servers == 15);
  CHECK(plan.slots[kRushSlot].servers == 65);
  CHECK(plan.slots[kRushSlot + 6].servers == 40);
}

TEST_CASE("The floor, the ceiling and the lead time shape the windows") {
  const Plan plan =
      plan_of(samples_of(28, rush_hour), {.floor = 12, .ceiling = 50, .lead_ms = 10 * kMinuteMs});
  CHECK(plan.slots[kRushSlot].is_capped);
  const auto due = [&](Millis local_ms) {
    Target target;
    for (const Window& window : plan.windows) {
      if (is_in_force(window, kFirstMondayMs + local_ms)) target.claim(window.servers);
    }
    return target.servers;
  };
  CHECK(due(17 * kHourMs - 10 * kMinuteMs - 1) == 12);
  CHECK(due(17 * kHourMs - 10 * kMinuteMs) == 50);
  CHECK(due(17 * kHourMs + kSlotMs - 1) == 50);
  CHECK(due(17 * kHourMs + kSlotMs) == 12);
  CHECK(due(5 * kDayMs + 17 * kHourMs) == 12);
  CHECK(plan.windows.size() == 4);
}

TEST_CASE("A window over midnight belongs to the day that it starts on") {
  const Window sunday_night{1U << 6, 22 * 60, 2 * 60, 5};
  CHECK(is_in_force(sunday_night, kFirstMondayMs - 2 * kHourMs));
  CHECK(is_in_force(sunday_night, kFirstMondayMs + kHourMs));
  CHECK_FALSE(is_in_force(sunday_night, kFirstMondayMs + 2 * kHourMs));
  CHECK_FALSE(is_in_force(sunday_night, kFirstMondayMs - 23 * kHourMs));
}

TEST_CASE("The baseline takes the week's highest, and rises halfway before it") {
  const History history = history_of(samples_of(7, [](int slot) { return slot == 34 ? 61 : 10; }));
  const BaselineDay day = baseline_day(history, history.size(), {.floor = 11});
  CHECK(std::vector(&day.servers[32], &day.servers[36]) == std::vector{11, 36, 61, 11});
}

TEST_CASE("No method of the back-test looks ahead") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const Sizing sizing{.lead_ms = GENERATE(Millis{0}, 10 * kMinuteMs)};
  std::vector<Sample> samples = samples_of(20, noisy_wave(seed));
  const Backtest before = backtest(history_of(samples), sizing);
  // The first seed cuts at midnight, when the daily methods replan.
  const int cut = 2 * kDaySlots + (seed == 1 ? 0 : static_cast<int>(100 * chance(seed, 0)));
  for (Sample& sample : std::span(samples).subspan(before.first_slot + cut)) sample.count *= 9;
  const Backtest after = backtest(history_of(samples), sizing);

  CHECK(before.first_slot == 14 * kDaySlots);
  for (int method = 0; method < kMethodCount; ++method) {
    const std::vector<int>& one = before.trials[method].servers;
    const std::vector<int>& other = after.trials[method].servers;
    const auto first_change = std::ranges::mismatch(one, other).in1;
    CHECK(first_change - one.begin() > cut);
    CHECK(first_change != one.end());
  }
}

TEST_CASE("About the chosen share of slots falls short") {
  const double risk = GENERATE(0.01, 0.1);
  const Backtest result = backtest(history_of(samples_of(70, noisy_wave(7))), {.risk = risk});
  for (const Method method : {kFollow, kWeekly}) {
    const Trial& trial = result.trials[method];
    CHECK(trial.short_slots < 1.5 * risk * result.scored_slots);
    CHECK(trial.short_slots > 0.3 * risk * result.scored_slots);
    CHECK(trial.server_hours < 1.2 * result.needed_hours);
  }
}

TEST_CASE("Unknown slots are not scored, and the fixed schedule stands in after them") {
  std::vector<Sample> samples = samples_of(21, rush_hour);
  const auto hole = samples.begin() + std::ptrdiff_t{15} * kDaySlots;
  samples.erase(hole + 10, hole + kRushSlot);
  const Backtest result = backtest(history_of(samples), {});
  CHECK(result.scored_slots == 7 * kDaySlots - 24);
  CHECK(result.trials[kFollow].servers[kDaySlots + kRushSlot] == 60);
  CHECK(result.trials[kWeekly].server_hours == Approx(result.needed_hours));
}

TEST_CASE("The service's trend decides as the back-test's does") {
  std::vector<Sample> samples = samples_of(20, noisy_wave(4));
  const Backtest result = backtest(history_of(samples), {});
  const Millis last_ms = samples.back().at_ms;
  samples.pop_back();
  CHECK(follow(history_of(samples), {}, last_ms) == result.trials[kFollow].servers.back());
  CHECK_FALSE(follow(history_of(samples), {}, last_ms + kSlotMs));
}

}  // namespace
}  // namespace sumbucket::test
