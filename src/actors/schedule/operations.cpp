// The operations of a stored schedule. It wakes itself every five minutes, and takes a step.
#include "actors/engine.h"
#include "actors/schedule/samples.h"
#include "actors/schedule/stepping.h"

namespace sumbucket {
namespace {

struct ScheduleChange {
  // Twice optional: null removes the setting.
  template <class Value>
  using Removable = std::optional<std::optional<Value>>;

  Removable<RawJson> windows;
  Removable<RawJson> floor;
  Removable<RawJson> destination;
  Removable<RawJson> plan;
  Removable<double> step_down;
  std::optional<bool> is_dry_run;
  std::optional<bool> is_paused;

  void fields(auto& field) {
    field("windows", windows);
    field("floor", floor);
    field("destination", destination);
    field("plan", plan);
    field("stepDown", step_down);
    field("dryRun", is_dry_run);
    field("paused", is_paused);
  }
};

struct ShownLoad {
  std::string process;
  Millis newest_ms = 0;
  std::string planned_at;
  std::string problem;

  void fields(auto& field) {
    field("process", process);
    field("newestAt", instant(newest_ms));
    field("plannedAt", nullable(planned_at));
    field("problem", nullable(problem));
  }
};

struct ScheduleReport {
  std::string_view name;
  std::string_view state;
  std::vector<ProcessCount> target;
  std::string next_step_at;
  ShownSchedule shown;
  RawJson windows;
  std::vector<ShownLoad> load;

  void fields(auto& field) {
    field("name", name);
    field("state", state);
    field("target", dictionary(target));
    field("nextStepAt", nullable(next_step_at));
    shown.fields(field);
    field("windows", windows);
    field("load", load);
  }
};

bool last_step_did(const ScheduleHead& head, std::string_view action) {
  if (!head.last_step) return false;
  const JsonDocument changes(head.last_step->changes.json);
  for (std::size_t index = 0; index < changes.root().size(); ++index) {
    if (changes.root().at(index).member("action").text() == action) return true;
  }
  return false;
}

std::string_view activity_of(const ScheduleHead& head) {
  if (!head.has_destination()) return "serving";
  if (head.error || last_step_did(head, "missing")) return "failing";
  if (head.is_dry_run) return "dry-run";
  return last_step_did(head, "hold") ? "holding" : "live";
}

// Whoever polls this acts on it, so a pause freezes it.
ScheduleTarget served_target(ScheduleTurn& turn, Context& context, bool is_paused) {
  std::optional<ScheduleTarget> target = ask_target(turn, context, turn.now_ms);
  if (!target) return {};
  const JsonDocument last(turn.head.last_target.json);
  if (!is_paused || last.root().type() != JsonValue::Type::kObject) return std::move(*target);
  std::vector<ProcessCount>& counts = target->counts;
  for (std::size_t index = 0; index < last.root().size(); ++index) {
    const std::string_view process = last.root().name_at(index);
    auto count = std::ranges::find(counts, process, &ProcessCount::name);
    if (count == counts.end()) count = counts.insert(count, {std::string(process)});
    count->value = to_whole<int>(last.root().at(index).number());
  }
  return {std::move(target->at), std::move(counts)};
}

ScheduleTarget on_show_target(ScheduleTurn& turn, Context& context, Nothing& /*args*/) {
  turn.changes_nothing = true;
  if (!turn.require_existing()) return {};
  return served_target(turn, context, are_all_paused(turn, context) || turn.head.is_paused);
}

ScheduleReport on_show_status(ScheduleTurn& turn, Context& context, Nothing& /*args*/) {
  turn.changes_nothing = true;
  if (!turn.require_existing()) return {};
  const ScheduleHead& head = turn.head;
  const bool is_paused = are_all_paused(turn, context) || head.is_paused;
  ScheduleReport report{context.input.name,
                        is_paused ? "paused" : activity_of(head),
                        served_target(turn, context, is_paused).counts,
                        is_paused ? "" : iso_text(head.next_step_ms),
                        head,
                        turn.windows(kOwnWindowsKey)};
  for (const PostedLoad& posted : head.posted) {
    report.load.push_back({posted.process, posted.newest_ms,
                           posted.planned_ms == kNever ? "" : iso_text(posted.planned_ms),
                           posted.problem});
  }
  return report;
}

ScheduleTarget on_target(ScheduleTurn& turn, Context& context, Nothing& /*args*/) {
  if (turn.require_existing()) ask_roster(context, {"showTarget", "null"});
  return {};
}

ScheduleReport on_status(ScheduleTurn& turn, Context& context, Nothing& /*args*/) {
  if (turn.require_existing()) ask_roster(context, {"showStatus", "null"});
  return {};
}

ScheduleReport on_update(ScheduleTurn& turn, Context& context, ScheduleChange& change) {
  ScheduleHead& head = turn.head;
  const RawJson empty{"{}"};
  if (change.windows) turn.put_windows(kOwnWindowsKey, change.windows->value_or(empty));
  if (change.floor) head.floor = change.floor->value_or(empty);
  if (change.plan) {
    head.plan = change.plan->value_or(empty);
    for (PostedLoad& posted : head.posted) posted.replan_ms = 0;
  }
  RawJson destination =
      change.destination ? change.destination->value_or(RawJson{}) : head.destination;
  if (destination.json != head.destination.json) {
    head.destination = std::move(destination);
    head.memory.json = kNoMemory;
    head.last_step.reset();
    head.error.reset();
  }
  if (change.step_down) head.step_down = change.step_down->value_or(kDefaultStepDown);
  head.is_dry_run = change.is_dry_run.value_or(head.is_dry_run);
  head.is_paused = change.is_paused.value_or(head.is_paused);
  head.revision = turn.random;
  head.next_step_ms = turn.now_ms;
  ask_roster(context, {"showStatus", "null"});
  return {};
}

ScheduleReport on_step(ScheduleTurn& turn, Context& context, bool& releases) {
  turn.changes_nothing = true;
  if (!turn.require_existing()) return {};
  context.go_on(Task{.calls = {queue_step(context, {.releases = releases})},
                     .onward = Message{"afterStep", "null"}});
  return {};
}

ScheduleReport on_after_step(ScheduleTurn& turn, Context& context, Nothing& args) {
  turn.changes_nothing = true;
  pass_on_fault(turn, context);
  return on_status(turn, context, args);
}

SamplesTaken on_add_load(ScheduleTurn& turn, Context& /*context*/,
                         std::vector<PostedSample>& samples) {
  return turn.require_existing() ? take_samples(turn, samples) : SamplesTaken{};
}

void on_clear_load(ScheduleTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  if (turn.require_existing()) clear_samples(turn);
}

// One process type's at a time, as those of all may be 50 MB.
std::vector<double> on_samples(ScheduleTurn& turn, Context& /*context*/, std::string& process) {
  const std::vector<PostedLoad>& posted = turn.head.posted;
  const auto own = std::ranges::find(posted, process, &PostedLoad::process);
  if (!turn.require_existing() || own == posted.end()) return {};
  return read_samples(turn, own - posted.begin());
}

// The next wake-up is on disk before any call is made.
void on_wake(ScheduleTurn& turn, Context& context, Nothing& /*args*/) {
  turn.changes_nothing = !turn.exists;
  if (!turn.exists) return;
  ScheduleHead& head = turn.head;
  const bool is_due = head.next_step_ms <= turn.now_ms;
  if (is_due) head.next_step_ms = step_after(turn.now_ms);
  if (head.slack_retry_ms <= turn.now_ms) head.slack_retry_ms = step_after(turn.now_ms);
  context.start({.calls = {queue_step(context, {.only_announces = !is_due})},
                 .failure_event = "scaling-step-failed"});
}

// A schedule may be erased between two stages. Its step then just ends.
template <void (*kStage)(ScheduleTurn&, Context&, ScalingStep&)>
void stage(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  turn.changes_nothing = !turn.exists;
  if (turn.exists) kStage(turn, context, step);
}

constexpr std::array kScheduleOperations{
    operation<on_status>("status", Access::kRead),
    operation<on_target>("target", Access::kRead),
    operation<on_samples>("samples", Access::kRead),
    operation<on_update>("update", Access::kWrite),
    operation<on_step>("step", Access::kWrite),
    operation<on_add_load>("addLoad", Access::kWrite),
    operation<on_clear_load>("clearLoad", Access::kWrite),
    operation<on_wake>("wake", Access::kInternal),
    operation<on_show_status>("showStatus", Access::kInternal),
    operation<on_show_target>("showTarget", Access::kInternal),
    operation<on_after_step>("afterStep", Access::kInternal),
    operation<stage<start_step>>("startStep", Access::kInternal),
    operation<stage<check_pause>>("checkPause", Access::kInternal),
    operation<stage<replan>>("replan", Access::kInternal),
    operation<stage<decide>>("decide", Access::kInternal),
    operation<stage<remember_and_write>>("write", Access::kInternal),
    operation<stage<settle_write>>("settleWrite", Access::kInternal),
    operation<stage<settle_news>>("settleNews", Access::kInternal),
};

}  // namespace

const ActorClass kScheduleClass{ScheduleHead::kClassName, kScheduleOperations,
                                take_turn<ScheduleTurn>};

}  // namespace sumbucket
