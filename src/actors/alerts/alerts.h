#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "actors/turn/actor_turn.h"

// What one webhook source has already told of each alert. Ids alone would not do: a sender's
// repeats may be further apart than ids last, other events may push an id out, and an alert that
// was reported resolved can fire again with the same start.
namespace sumbucket {

inline constexpr std::size_t kMaxAlerts = 10'000;
inline constexpr Millis kFiringAlertLifetimeMs = 90 * kDayMs;  // After its last report.

// One firing of an alert, from one start.
struct Alert {
  Hash64 key{};
  bool is_firing = false;
  std::uint32_t episode = 0;  // How often it had fired before.
  Millis noted_ms = 0;
  Hash64 identity{};  // The same for all its starts.
  // By the sender's clock, where it says.
  std::optional<Millis> started_ms;
  std::optional<Millis> ended_ms;  // Only in a report.

  void fields(auto& field) {
    field(1, key);
    field(2, is_firing);
    field(3, episode);
    field(4, noted_ms);
    field(5, identity);
    field(6, started_ms);
  }
};

struct AlertsHead : ActorHead {
  static constexpr std::string_view kClassName = "alerts";

  std::vector<Alert> alerts;  // In the order of their keys.

  void fields(auto& field) {
    field(1, incarnation);
    field(2, alerts);
  }
};

using AlertsTurn = TurnOn<AlertsHead>;

struct AlertNews {
  std::uint32_t episode = 0;
  bool is_repeat = false;  // It is still firing, which is news to whoever missed that.

  void fields(auto& field) {
    field("episode", episode);
    field("isRepeat", is_repeat);
  }
};

// None for a report that is news to nobody.
std::vector<std::optional<AlertNews>> check_alerts(AlertsTurn& turn,
                                                   std::span<const Alert> reports);

// Once their events are on disk. Returns how many firing alerts the limit pushed out.
std::size_t note_told(AlertsTurn& turn, std::span<const Alert> told);

// After an import. The accounts were copied later, and may know the ids of the next episodes.
void skip_episodes(AlertsTurn& turn);

Commit commit(AlertsTurn& turn);

}  // namespace sumbucket
