#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/turn/actor_turn.h"
#include "storage/bare_record.h"

// What a schedule stores. The head is small; windows and samples are records of their own.
// A RawJson is read by the planner, which the host shares with its command line.
namespace sumbucket {

inline constexpr std::string_view kNoMemory = R"({"processes":{}})";
inline constexpr double kDefaultStepDown = 0.25;

// The servers of one process type.
struct ProcessCount {
  std::string name;
  int value = 0;

  void fields(auto& field) {
    field(1, name);
    field(2, value);
  }
};

// What following the trend has decided for the present half hour.
struct ScheduleTrend {
  Millis at_ms = 0;
  std::vector<ProcessCount> counts;

  void fields(auto& field) {
    field(1, "atMs", at_ms);
    field(2, "counts", dictionary(counts));
  }
};

// A process type with posted load. Its place in the head's list gives its keys.
struct PostedLoad {
  std::string process;
  Millis newest_ms = 0;
  Millis planned_ms = kNever;
  Millis replan_ms = 0;
  std::string problem;  // Why the last attempt gave no plan.

  void fields(auto& field) {
    field(1, "process", process);
    field(2, "newestMs", newest_ms);
    field(3, "plannedMs", nullable(planned_ms));
    field(4, "replanMs", replan_ms);
    field(5, "problem", nullable(problem));
  }
};

// Failures in a row, of the destination or of Slack.
struct ScalingTrouble {
  std::string message;
  Millis since_ms = 0;
  std::uint32_t failures = 0;
  Millis retry_ms = 0;

  void fields(auto& field) {
    field(1, "message", message);
    field(2, "since", instant(since_ms));
    field(3, "failures", failures);
    field(4, "retryAt", instant(retry_ms));
  }
};

struct LastScalingStep {
  Millis at_ms = 0;
  bool is_dry_run = false;
  RawJson changes;

  void fields(auto& field) {
    field(1, "at", instant(at_ms));
    field(2, "dryRun", is_dry_run);
    field(3, changes.json);
    field("changes", changes);
  }
};

struct ScalingLogLine {
  Millis at_ms = 0;
  std::string text;

  void fields(auto& field) {
    field(1, "at", instant(at_ms));
    field(2, "text", text);
  }
};

// The part of the head that the status shows as it is.
struct ShownSchedule {
  RawJson destination;
  std::optional<LastScalingStep> last_step;
  std::optional<ScalingTrouble> error;
  std::optional<ScalingTrouble> slack_error;
  bool is_dry_run = true;
  bool is_paused = false;
  double step_down = kDefaultStepDown;
  RawJson floor{"{}"};
  RawJson plan{"{}"};
  std::vector<ScalingLogLine> log;  // Newest first.

  bool has_destination() const { return destination.json != "null"; }

  void fields(auto& field) {
    field(1, destination.json);
    field("destination", destination);
    field(2, "lastStep", last_step);
    field(3, "error", error);
    field(4, "slackError", slack_error);
    field(5, "dryRun", is_dry_run);
    field(6, "paused", is_paused);
    field(7, "stepDown", step_down);
    field(8, floor.json);
    field("floor", floor);
    field(9, plan.json);
    field("plan", plan);
    field(10, "log", log);
  }
};

struct ScheduleHead : ActorHead, ShownSchedule {
  static constexpr std::string_view kClassName = "schedule";

  Hash64 revision{};  // New with every change of the settings, so that a step under way can tell.
  Millis next_step_ms = 0;
  std::vector<PostedLoad> posted;
  RawJson memory{std::string(kNoMemory)};  // Of what was written to the destination.
  RawJson last_target;                     // At the last step, and so before any pause.
  std::optional<ScheduleTrend> trend;
  std::vector<std::string> unsent;  // Lines that Slack has yet to take.
  Millis slack_retry_ms = 0;        // When to wake for them, while Slack fails.

  void fields(auto& field) {
    ShownSchedule::fields(field);
    field(20, revision);
    field(21, "nextStepMs", next_step_ms);
    field(22, "posted", posted);
    field(23, memory.json);
    field("memory", memory);
    field(24, last_target.json);
    field("lastTarget", last_target);
    field(25, "trend", trend);
    field(26, "unsent", unsent);
    field(27, "slackRetryMs", slack_retry_ms);
  }
  auto read_bare(Key key, std::string_view bytes) {
    return read_bare_json(key, bytes, "state", *this);
  }
};

struct WindowsRecord {
  RawJson windows{"{}"};

  void fields(auto& field) { field(1, windows.json); }
  auto read_bare(Key key, std::string_view bytes) {
    return read_bare_json(key, bytes, "state", windows);
  }
};

inline constexpr Key kOwnWindowsKey = 1;

// Each process type has this many keys: its planned windows, then its samples by day since 1970.
inline constexpr Key kKeysPerProcess = Key{1} << 20;
constexpr Key planned_windows_key(std::size_t place) { return (place + 1) * kKeysPerProcess; }

struct ScheduleTurn : ActorTurn {
  ScheduleTurn(const TurnInput& input, RecallCache& cache)
      : ActorTurn(input, cache, ScheduleHead::kClassName) {
    load(input, head);
  }

  RawJson windows(Key key) {
    return store.get<WindowsRecord>(key).value_or(WindowsRecord{}).windows;
  }
  void put_windows(Key key, RawJson given) {
    WindowsRecord record{std::move(given)};
    store.put(key, record);
  }

  ScheduleHead head;
};

inline Commit commit(ScheduleTurn& turn) {
  ScheduleHead& head = turn.head;
  return {encode(kHeadKey, head), std::move(turn.store.writes()),
          std::min(head.is_paused ? kNever : head.next_step_ms,
                   head.slack_error ? head.slack_retry_ms : kNever)};
}

}  // namespace sumbucket
