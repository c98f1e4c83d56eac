#include "capacity/step.h"

#include <algorithm>

#include "capacity/schedule.h"
#include "delivery/retry.h"

namespace sumbucket::capacity {
namespace {

// A little under the pace of steps, since schedulers are not punctual.
constexpr Millis kBetweenLoweringsMs = kStepMs - kMinuteMs;

// Works out whose doing the running count is.
void observe(StepMemory& memory, int running, int goal, const StepRequest& input) {
  if (running == memory.attempted) memory.written = running;
  memory.attempted.reset();
  // With no record, a count that the schedule can account for is taken as its own.
  const int ours = memory.written.value_or(std::max(input.recent_target, goal));
  const bool was_set_to_goal = running == goal && running != memory.manual && running != ours;
  if (input.releases || was_set_to_goal || running < ours) {
    memory.manual.reset();
    memory.written = running;
  } else if (running > ours) {
    memory.manual = running;
  } else {
    if (memory.manual > running) memory.manual.reset();
    memory.written = running;
  }
}

}  // namespace

Step decide_step(const StepMemory& memory, const StepRequest& input) {
  // Stopping the last server takes a 0 in so many words.
  Step step{.goal = input.target.value_or(1), .memory = memory};
  if (input.running) observe(step.memory, *input.running, step.goal, input);
  // Where a write may have landed unseen, the higher count is the safe one to step down from.
  step.from = input.running ? input.running : std::max(memory.written, memory.attempted);
  if (!input.target && step.from == 0) step.goal = 0;

  step.to = std::max(step.goal, step.memory.manual.value_or(0));
  const Millis since_lowering_ms = input.now_ms - memory.lowered_ms.value_or(0);
  if (!step.from || step.to > *step.from) {
    step.action = Action::kRaise;
  } else if (step.to == *step.from) {
    if (step.to > step.goal) step.action = Action::kStay;
    if (step.memory.attempted) step.action = Action::kRaise;
  } else if (memory.lowered_ms && since_lowering_ms >= 0 &&
             since_lowering_ms < kBetweenLoweringsMs) {
    step.action = Action::kWait;
    step.to = *step.from;
  } else {
    step.action = Action::kLower;
    const int most = std::max(1, static_cast<int>(*step.from * input.step_down));
    step.to = std::max(step.to, *step.from - most);
  }

  step.settled = step.memory;
  if (step.action == Action::kRaise || step.action == Action::kLower) {
    step.memory.attempted = step.to;
    step.settled.attempted.reset();
    step.settled.written = step.to;
    if (step.action == Action::kLower) step.settled.lowered_ms = input.now_ms;
  }
  return step;
}

Millis retry_ms(Millis now_ms, std::uint32_t failures, int status) {
  const bool may_pass = status == 0 || status == 408 || status == 429 || status >= 500;
  return may_pass ? now_ms + back_off_ms(failures, static_cast<std::uint64_t>(now_ms)) : kNever;
}

}  // namespace sumbucket::capacity
