#include "actors/schedule/stepping.h"

#include "capacity/schedule.h"
#include "capacity/step.h"

namespace sumbucket {
namespace {

constexpr std::size_t kKeptLogLines = 100;
constexpr std::size_t kKeptUnsentLines = 50;

void call_out(Context& context, std::string_view channel, const std::string& json, Message onward) {
  context.go_on(
      Task{.deliver = Deliver{channel, context.frame.add(json), 1}, .onward = std::move(onward)});
}

ScalingCallResult result_of_call(const Context& context) {
  Answer<ScalingCallResult> answer = context.answer<ScalingCallResult>();
  if (answer.fault) answer.value.failure = answer.fault->message;
  return std::move(answer.value);
}

// Whatever went wrong, it is tried again with the next step at the latest.
void note_failure(std::optional<ScalingTrouble>& trouble, const ScalingCallResult& result,
                  Millis now_ms) {
  if (!trouble) trouble = {.since_ms = now_ms};
  trouble->message = result.failure;
  const Millis retry_ms = capacity::retry_ms(now_ms, ++trouble->failures, result.status);
  trouble->retry_ms =
      std::min(std::max(retry_ms, now_ms + result.retry_after_ms), step_after(now_ms));
}

void tell(ScheduleTurn& turn, const Context& context, const std::string& line) {
  ScheduleHead& head = turn.head;
  head.log.insert(head.log.begin(), {turn.now_ms, line});
  if (head.log.size() > kKeptLogLines) head.log.pop_back();
  head.unsent.push_back(context.input.name + ": " + line);
  if (head.unsent.size() > kKeptUnsentLines) head.unsent.erase(head.unsent.begin());
}

void announce(ScheduleTurn& turn, Context& context) {
  ScheduleHead& head = turn.head;
  if (head.unsent.empty() || (head.slack_error && head.slack_error->retry_ms > turn.now_ms)) return;
  call_out(context, "scaling-news", to_json(head.unsent), {"settleNews", "{}"});
}

void end_unchanged(ScheduleTurn& turn, Context& context) {
  turn.changes_nothing = true;
  announce(turn, context);
}

void record_success(ScheduleTurn& turn, const Context& context, const ScalingStep& step) {
  ScheduleHead& head = turn.head;
  if (head.error) tell(turn, context, "scaling works again");
  for (const std::string& line : step.decision.news) tell(turn, context, line);
  head.memory = step.decision.memory;
  head.last_step = {step.trend.at_ms, step.is_dry_run, step.decision.changes};
  head.error.reset();
}

void record_failure(ScheduleTurn& turn, const Context& context, const ScalingStep& step,
                    const ScalingCallResult& result) {
  ScheduleHead& head = turn.head;
  if (!head.error) tell(turn, context, "could not scale, and will try again: " + result.failure);
  note_failure(head.error, result, turn.now_ms);
  if (head.revision == step.revision) head.next_step_ms = head.error->retry_ms;
}

void record(ScheduleTurn& turn, Context& context, const ScalingStep& step,
            const ScalingCallResult& result) {
  turn.head.last_target = step.target;
  // What was learnt of one destination says nothing of the next.
  if (turn.head.destination.json == step.destination.json) {
    result.failure.empty() ? record_success(turn, context, step)
                           : record_failure(turn, context, step, result);
  }
  announce(turn, context);
}

// After a failure the last plan stays in force.
void replan_next(ScheduleTurn& turn, Context& context, ScalingStep& step, ReplanQuestion question) {
  const std::size_t place = step.next_place++;
  const bool replans = question.replans;
  std::optional<ReplanAnswer> answer = ask_replan(turn, context, place, std::move(question));
  if (!answer) return;
  PostedLoad& posted = turn.head.posted[place];
  if (replans) {
    posted.replan_ms = turn.now_ms + kDayMs;
    posted.problem = answer->problem;
  }
  if (answer->windows) {
    posted.planned_ms = turn.now_ms;
    turn.put_windows(planned_windows_key(place), std::move(*answer->windows));
  }
  if (answer->trend) step.trend.counts.push_back({posted.process, *answer->trend});
  context.go_on(message_of("replan", step));
}

void aim(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  ScheduleHead& head = turn.head;
  // The load may have been cleared since an earlier stage.
  if (head.posted.empty()) step.trend.counts.clear();
  head.trend = step.trend;
  std::optional<ScheduleTarget> target = ask_target(turn, context, step.trend.at_ms);
  if (!target) return;
  step.target.json = to_json(dictionary(target->counts));
  if (!head.has_destination()) {
    head.last_target = step.target;
    return announce(turn, context);
  }
  step.revision = head.revision;
  step.destination = head.destination;
  step.is_dry_run = head.is_dry_run;
  call_out(context, "scaling-read", to_json(DestinationCall{head.destination}),
           message_of("decide", step));
}

JsonDocument reply_to_call(const Context& context) {
  const std::vector<EffectResult>& results = context.input.results;
  return JsonDocument(results.empty() ? "" : context.blob(results.front().reply));
}

}  // namespace

Millis step_after(Millis at_ms) { return (at_ms / capacity::kStepMs + 1) * capacity::kStepMs; }

Call queue_step(const Context& context, ScalingStep step) {
  return {.actor_class = ScheduleHead::kClassName,
          .name = context.input.name,
          .operation = "startStep",
          .payload = to_json(step),
          .is_ordered = true};
}

void ask_roster(Context& context, Message onward) {
  context.go_on(Task{.calls = {{"schedules", "all", "read", "null"}}, .onward = std::move(onward)});
}

bool are_all_paused(ScheduleTurn& turn, const Context& context) {
  pass_on_fault(turn, context);
  return reply_to_call(context).root().member("value").member("paused").boolean();
}

void pass_on_fault(ScheduleTurn& turn, const Context& context) {
  Fault fault;
  const std::string json = reply_to_call(context).root().member("fault").json();
  if (from_json(json, fault)) turn.store.fail(std::move(fault));
}

void start_step(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  if (step.only_announces) return end_unchanged(turn, context);
  turn.changes_nothing = true;
  step.trend.at_ms = turn.now_ms;
  ask_roster(context, message_of("checkPause", step));
}

void check_pause(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  if (are_all_paused(turn, context) || turn.head.is_paused) return end_unchanged(turn, context);
  turn.head.next_step_ms = step_after(step.trend.at_ms);
  replan(turn, context, step);
}

void replan(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  const ScheduleHead& head = turn.head;
  if (head.is_paused) return end_unchanged(turn, context);
  const bool follows = JsonDocument(head.plan.json).root().member("follow").boolean();
  for (; step.next_place < head.posted.size(); ++step.next_place) {
    const PostedLoad& posted = head.posted[step.next_place];
    const bool is_due = posted.replan_ms <= turn.now_ms;
    if (is_due || (follows && posted.problem.empty()))
      return replan_next(turn, context, step,
                         {posted.process, {}, head.plan, is_due, follows, turn.now_ms});
  }
  aim(turn, context, step);
}

void decide(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  ScalingCallResult result = result_of_call(context);
  if (!result.failure.empty()) return record(turn, context, step, result);
  // New settings bring a step of their own.
  if (turn.head.revision != step.revision) return end_unchanged(turn, context);
  std::optional<ScalingDecision> decision =
      ask_decision(turn, context, step.trend.at_ms, result.running, step.releases);
  if (!decision) return;
  step.decision = std::move(*decision);
  if (!step.decision.order) return record(turn, context, step, result);
  turn.changes_nothing = true;
  ask_roster(context, message_of("write", step));
}

void remember_and_write(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  if (are_all_paused(turn, context) || turn.head.revision != step.revision)
    return end_unchanged(turn, context);
  turn.head.memory = step.decision.memory_before;
  call_out(context, "scaling-write",
           to_json(DestinationCall{step.destination, step.decision.order}),
           message_of("settleWrite", step));
}

void settle_write(ScheduleTurn& turn, Context& context, ScalingStep& step) {
  record(turn, context, step, result_of_call(context));
}

void settle_news(ScheduleTurn& turn, Context& context, ScalingStep& /*step*/) {
  ScheduleHead& head = turn.head;
  const ScalingCallResult result = result_of_call(context);
  if (result.failure.empty()) {
    head.slack_error.reset();
    head.unsent.clear();
  } else {
    note_failure(head.slack_error, result, turn.now_ms);
    head.slack_retry_ms = head.slack_error->retry_ms;
  }
}

}  // namespace sumbucket
