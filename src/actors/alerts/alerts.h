#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "actors/alerts/alert.h"
#include "actors/turn/actor_turn.h"
#include "actors/turn/deployment.h"

// The alerts of one webhook source. They are spread over pages by their ids, and the head has only
// when each page is next due. So a turn reads and writes just the pages that it is about.
namespace sumbucket {

inline constexpr std::size_t kMaxAlerts = 10'000;
inline constexpr std::size_t kAlertPages = 64;

// All that formats 1 and 2 kept of one start of an alert. Its next report makes it an Alert.
struct OldAlert {
  Hash64 key{};
  bool is_firing = false;
  std::uint32_t episode = 0;  // How often it had fired before.
  Millis noted_ms = 0;

  Millis lapse_ms() const {
    return noted_ms + (is_firing ? kFiringAlertLifetimeMs : kResolvedAlertLifetimeMs);
  }

  void fields(auto& field) {
    field(1, key);
    field(2, is_firing);
    field(3, episode);
    field(4, noted_ms);
  }
};

struct AlertPageSummary {
  std::uint32_t count = 0;
  Millis due_ms = 0;

  void fields(auto& field) {
    field(1, count);
    field(2, due_ms);
  }
};

struct AlertsHead : ActorHead {
  static constexpr std::string_view kClassName = "alerts";

  std::vector<OldAlert> old_alerts;
  std::array<AlertPageSummary, kAlertPages> pages{};
  std::uint64_t next_number = 0;
  std::vector<Silence> silences;
  // The pages' times are valid for these rules, and until a silence begins or ends.
  Hash64 rules_hash{};
  Millis valid_until_ms = kNever;
  Millis restored_ms = 0;  // By an import.

  void fields(auto& field) {
    field(1, incarnation);
    field(2, old_alerts);
    field(3, pages);
    field(4, next_number);
    field(5, silences);
    field(6, rules_hash);
    field(7, valid_until_ms);
    field(8, restored_ms);
  }
};

class AlertsTurn : public ActorTurn {
 public:
  AlertsTurn(const TurnInput& input, RecallCache& cache, const Deployment& deployment);

  Circumstances around() const { return {now_ms, random, rules_, head.silences}; }
  // Its alerts, reviewed. Empty while the store needs to read it.
  std::vector<Alert>& page(std::size_t index);
  std::vector<Alert>& page_of(std::string_view id);
  // A damaged page is put off, so that it stops no other. Reports and lists say that it is.
  void open_if_due(std::size_t index);
  Alert* find(std::string_view id);
  void review_all_now();

  void put_event(Alert& alert, bool is_firing, std::string_view event);
  // Empty if it is lost, or the store needs to read it.
  std::string_view event_of(Alert& alert, bool is_firing);

  // Drops those that would lapse first. Returns how many of them were firing.
  std::size_t keep_to_limit();
  // Ends an operation that may have changed something.
  void save();

  AlertsHead head;

 private:
  struct OpenPage {
    bool is_open = false;
    std::uint64_t stored_hash = 0;
    std::vector<Alert> alerts;
  };

  void erase_events(const Alert& alert);

  AlertRules rules_;
  std::string_view stored_head_;
  std::array<OpenPage, kAlertPages> pages_;
};

Commit commit(AlertsTurn& turn);

}  // namespace sumbucket
