#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "account/head.h"
#include "rules/rule.h"

namespace sumbucket {

// One operation on one account.
struct Turn : ActorTurn {
  Turn(const TurnInput& input, RecallCache& cache, Overrides deployment_overrides);

  // With no stream: those of the account as a whole.
  StreamSettings settings(std::string_view stream = {}) const {
    return resolve(deployment, head.overrides, stream);
  }
  // An email that is still within `retention`; fails the turn otherwise.
  std::optional<Email> require_email(std::uint64_t number);
  // Check `store.ok()` afterwards.
  std::vector<Rule> rules();
  void note_error(std::string error);

  const Overrides deployment;
  Head head;
};

// Closes the buckets that are due, and returns what the host must write.
Commit commit(Turn& turn);

}  // namespace sumbucket
