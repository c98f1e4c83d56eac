#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "capacity/backtest.h"
#include "capacity/plan.h"
#include "capacity/step.h"

// What a host asks of the planner, and what it is told.
namespace sumbucket::capacity {

// All of one process type's job but its samples.
struct JobSettings {
  Sizing sizing;
  bool sizes_by_mean = false;
  std::vector<ZoneOffset> offsets;

  void fields(auto& field) {
    sizing.fields(field);
    field("sizesByMean", sizes_by_mean);
    field("offsets", offsets);
  }
};

struct Job {
  // `cells` has four for each sample: its time, span, count and service time, the times in
  // milliseconds. It must not be empty.
  Job(std::span<const double> cells, JobSettings settings);

  History history;
  Sizing sizing;
};

struct Coverage {
  Millis start_ms = 0;
  int slots = 0;
  int known_slots = 0;
  bool is_enough = false;  // To plan from.

  void fields(auto& field) {
    field("startMs", start_ms);
    field("slots", slots);
    field("knownSlots", known_slots);
    field("isEnough", is_enough);
  }
};

struct PlanScope {
  std::vector<Market> markets;
  bool is_baseline = false;

  void fields(auto& field) {
    field("markets", markets);
    field("isBaseline", is_baseline);
  }
};

struct PlanReport {
  Coverage coverage;
  Plan plan{.slots = {}};  // Empty, with too little history.

  void fields(auto& field) {
    field("coverage", coverage);
    plan.fields(field);
  }
};

PlanReport report_plan(const Job& job, const PlanScope& scope);

struct BacktestReport {
  Coverage coverage;
  Millis start_ms = 0;  // Of the first slot that is tested.
  Backtest backtest;

  void fields(auto& field) {
    field("coverage", coverage);
    field("startMs", start_ms);
    backtest.fields(field);
  }
};

BacktestReport report_backtest(const Job& job);

struct ZonedWindow {
  Window window;
  Millis offset_ms = 0;  // Of its zone, at the time asked about.

  void fields(auto& field) {
    window.fields(field);
    field("offsetMs", offset_ms);
  }
};

// About one process type.
struct DueQuery {
  Millis at_ms = 0;
  std::vector<int> counts;  // Claims that apply at any time, such as a floor.
  std::vector<ZonedWindow> windows;

  void fields(auto& field) {
    field("atMs", at_ms);
    field("counts", counts);
    field("windows", windows);
  }
};

struct DueReport {
  Target target;
  std::vector<std::size_t> in_force;  // Places in the query's windows.

  void fields(auto& field) {
    field("servers", target.servers);
    field("inForce", in_force);
  }
};

DueReport report_due(const DueQuery& query);

struct StepQuery {
  StepRequest request;

  void fields(auto& field) {
    field("nowMs", request.now_ms);
    field("target", request.target);
    field("running", request.running);
    field("recentTarget", request.recent_target);
    field("stepDown", request.step_down);
    field("releases", request.releases);
  }
};

}  // namespace sumbucket::capacity
