// js/core/capacity-types.ts has the shapes. Tables cross as one Float64Array, row after row.
#include <emscripten/bind.h>

#include "capacity/backtest.h"
#include "capacity/plan.h"
#include "capacity/step.h"
#include "convert.h"

namespace sumbucket::js {
namespace {

using namespace capacity;

double number(const val& object, const char* name) { return object[name].as<double>(); }

template <class Integer>
std::optional<Integer> optional_integer(const val& object, const char* name) {
  const val value = object[name];
  return value.isNumber() ? std::optional(integer<Integer>(value)) : std::nullopt;
}

template <class Integer>
val or_null(const std::optional<Integer>& value) {
  return value ? Value(*value).js : val::null();
}

void add_row(std::vector<double>& table, std::initializer_list<double> cells) {
  for (const double cell : cells) table.push_back(cell);
}

Sizing sizing_from(const val& given) {
  Sizing sizing{.threads = number(given, "threads"),
                .floor = integer<int>(given["floor"]),
                .ceiling = integer<int>(given["ceiling"]),
                .lead_ms = integer<Millis>(given["leadMs"]),
                .risk = number(given, "risk")};
  if (given["waitMs"].isNumber()) {
    sizing.wait = {number(given, "waitMs") / kSecondMs, number(given, "waitShare")};
  }
  return sizing;
}

History history_from(const val& job) {
  const auto cells = copy_in<double>(job["samples"]);
  std::vector<Sample> samples(cells.size() / 4);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double* row = &cells[4 * i];
    samples[i] = {static_cast<Millis>(row[0]), static_cast<Millis>(row[1]), row[2],
                  row[3] / kSecondMs};
  }
  return {samples, job["sizesByMean"].isTrue() ? SizeBy::kMean : SizeBy::kBusiest,
          zone_from(job["offsets"])};
}

val coverage(const History& history) {
  return object({{"startMs", history.start_ms(0)},
                 {"slots", history.size()},
                 {"knownSlots", history.known_count()},
                 {"isEnough", is_enough_to_plan(history)}});
}

val plan_week(const val& job) {
  const History history = history_from(job);
  if (!is_enough_to_plan(history)) return object({{"coverage", coverage(history)}});
  const Sizing sizing = sizing_from(job);
  const auto cells = copy_in<double>(job["markets"]);
  std::vector<Market> markets(cells.size() / 2);
  for (std::size_t i = 0; i < markets.size(); ++i) {
    markets[i] = {cells[2 * i], static_cast<Millis>(cells[2 * i + 1])};
  }
  const Plan plan = job["isBaseline"].isTrue() ? baseline_plan(history, sizing)
                                               : weekly_plan(history, sizing, markets);
  std::vector<double> slots;
  for (const PlannedSlot& slot : plan.slots) {
    const Demand& load = slot.outlook.expected;
    add_row(slots,
            {load.rate, load.service_seconds, load.busy_threads(), slot.outlook.margin_threads,
             slot.wait_threads, 1.0 * slot.need, 1.0 * slot.servers, slot.is_capped ? 1.0 : 0.0});
  }
  std::vector<double> windows;
  for (const Window& window : plan.windows) {
    add_row(windows, {1.0 * window.days, 1.0 * window.start_minute, 1.0 * window.end_minute,
                      1.0 * window.servers});
  }
  return object({{"coverage", coverage(history)},
                 {"slots", copy_out(slots)},
                 {"windows", copy_out(windows)},
                 {"rateTrend", plan.rate_trend},
                 {"serviceTrend", plan.service_trend},
                 {"serverHours", plan.server_hours}});
}

val run_backtest(const val& job) {
  const History history = history_from(job);
  const Backtest result = backtest(history, sizing_from(job));
  std::vector<double> slots;
  for (std::size_t slot = 0; slot < result.needs.size(); ++slot) {
    slots.push_back(result.needs[slot]);
    for (const Trial& trial : result.trials) slots.push_back(trial.servers[slot]);
  }
  std::vector<double> scores;
  for (const Trial& trial : result.trials) {
    add_row(scores, {trial.server_hours, 1.0 * trial.short_slots, 1.0 * trial.worst_shortfall});
  }
  return object({{"coverage", coverage(history)},
                 {"startMs", history.start_ms(result.first_slot)},
                 {"scoredSlots", result.scored_slots},
                 {"neededHours", result.needed_hours},
                 {"slots", copy_out(slots)},
                 {"scores", copy_out(scores)}});
}

val follow_load(const val& job, const val& now_ms) {
  return or_null(follow(history_from(job), sizing_from(job), integer<Millis>(now_ms)));
}

val due_at(const val& query, const val& at_ms) {
  Target target;
  for (const double count : copy_in<double>(query["counts"])) target.claim(static_cast<int>(count));
  const auto cells = copy_in<double>(query["windows"]);
  std::vector<double> in_force;
  for (std::size_t i = 0; i < cells.size() / 5; ++i) {
    const double* row = &cells[5 * i];
    const Window window{static_cast<unsigned>(row[0]), static_cast<int>(row[1]),
                        static_cast<int>(row[2]), static_cast<int>(row[3])};
    if (!is_in_force(window, static_cast<Millis>(at_ms.as<double>() + row[4]))) continue;
    target.claim(window.servers);
    in_force.push_back(static_cast<double>(i));
  }
  return object({{"servers", or_null(target.servers)}, {"inForce", copy_out(in_force)}});
}

val memory_to_js(const StepMemory& memory) {
  return object({{"written", or_null(memory.written)},
                 {"attempted", or_null(memory.attempted)},
                 {"manual", or_null(memory.manual)},
                 {"loweredMs", or_null(memory.lowered_ms)}});
}

val next_step(const val& memory, const val& input) {
  const Step step = decide_step(
      {optional_integer<int>(memory, "written"), optional_integer<int>(memory, "attempted"),
       optional_integer<int>(memory, "manual"), optional_integer<Millis>(memory, "loweredMs")},
      {.now_ms = integer<Millis>(input["nowMs"]),
       .target = optional_integer<int>(input, "target"),
       .running = optional_integer<int>(input, "running"),
       .recent_target = integer<int>(input["recentTarget"]),
       .step_down = number(input, "stepDown"),
       .releases = input["releases"].isTrue()});
  return object({{"action", name_of(step.action)},
                 {"from", or_null(step.from)},
                 {"to", step.to},
                 {"goal", step.goal},
                 {"memory", memory_to_js(step.memory)},
                 {"settled", memory_to_js(step.settled)}});
}

val retry_at(const val& failure) {
  return instant(retry_ms(integer<Millis>(failure["nowMs"]),
                          integer<std::uint32_t>(failure["failures"]),
                          integer<int>(failure["status"])));
}

}  // namespace

EMSCRIPTEN_BINDINGS(capacity) {
  emscripten::function("capacityPlan(job)", &plan_week);
  emscripten::function("capacityBacktest(job)", &run_backtest);
  emscripten::function("capacityFollow(job, nowMs)", &follow_load);
  emscripten::function("capacityDue(query, atMs)", &due_at);
  emscripten::function("capacityStep(memory, input)", &next_step);
  emscripten::function("capacityRetryAt(failure)", &retry_at);
}

}  // namespace sumbucket::js
