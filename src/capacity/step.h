#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/time.h"

// One step of carrying a schedule out, for one process type.
namespace sumbucket::capacity {

// What is remembered between steps.
struct StepMemory {
  std::optional<int> written;    // The last count known to be ours.
  std::optional<int> attempted;  // A write that may or may not have landed.
  std::optional<int> manual;     // A count that a person set, above ours.
  std::optional<Millis> lowered_ms;

  void fields(auto& field) {
    field("written", written);
    field("attempted", attempted);
    field("manual", manual);
    field("loweredMs", lowered_ms);
  }
};

struct StepRequest {
  Millis now_ms = 0;
  std::optional<int> target;   // None: no window is in force, and there is no floor.
  std::optional<int> running;  // None: the destination cannot be read.
  int recent_target = 0;       // The most that the schedule could have left running.
  double step_down = 0.25;     // The share of the servers that one step may stop.
  bool releases = false;       // A person has handed the count back.
};

enum class Action : std::uint8_t { kKeep, kRaise, kLower, kWait, kStay };

struct Step {
  Action action = Action::kKeep;
  std::optional<int> from;
  int to = 0;
  int goal = 0;        // Where the steps lead, unless the count must stay.
  StepMemory memory;   // To store before the write,
  StepMemory settled;  // and once it has landed.

  void fields(auto& field) {
    field("action", action);
    field("from", from);
    field("to", to);
    field("goal", goal);
    field("memory", memory);
    field("settled", settled);
  }
};

Step decide_step(const StepMemory& memory, const StepRequest& input);

// When to repeat a call that has failed `failures` times in a row, the last time with this HTTP
// status or, if nothing answered, 0. kNever: it would fail again, so wait for the next step.
Millis retry_ms(Millis now_ms, std::uint32_t failures, int status);

constexpr std::array<std::string_view, 5> names_of(Action /*action*/) {
  return {"keep", "raise", "lower", "wait", "hold"};
}

}  // namespace sumbucket::capacity
