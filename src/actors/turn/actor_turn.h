#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "delivery/retry.h"
#include "ledger/recall_ledger.h"
#include "storage/store.h"

namespace sumbucket {

// All that the host brings to an operation.
struct TurnInput {
  Millis now_ms = 0;
  Millis retention_ms = 7 * kDayMs;
  std::optional<std::string_view> head;  // None for an actor with nothing stored.
  std::span<const Page> pages;
  Hash64 random{};  // Up to 53 bits, new for each turn.
  RecallCache::Token cache_token = 0;
  // Why the last commit failed, which storage itself could not be told.
  std::string_view commit_error;
  Millis commit_error_ms = kNever;
  std::uint32_t send_room = 1000;  // As in StepRequest.
  std::uint32_t urgent_room = 1000;
  const std::vector<Record>* whole = nullptr;  // All its records, if they are known without a read.
  std::string_view name;
  Millis lease_ms = kDefaultLeaseMs;
};

// A host that is behind wakes actors earliest first, and keeps room for those that give this time.
inline constexpr Millis kUrgentWakeMs = 1;

struct Commit {
  std::optional<std::string> head;  // None: erase the actor, with all its records.
  Writes writes;
  Millis wake_ms = kNever;   // An early, late or repeated wake-up is harmless.
  bool may_bundle = false;   // It expects to stay small.
  bool is_lazy = false;      // Only the head has changed, and losing that in a crash does no harm.
  bool is_fleeting = false;  // As in StepCommit.
};

// What the head record of every class of actor starts with.
struct ActorHead {
  // Random, so that links, keys and positions never carry over to a namesake after an erasure.
  Hash64 incarnation{};
  RecallLedger recall;
};

// One operation on one actor. Construct it, check `store.ok()`, run one operation, and check
// again: the host then supplies the store's needs, reports its fault, or writes its `commit`.
class ActorTurn {
 public:
  ActorTurn(const ActorTurn&) = delete;
  ActorTurn& operator=(const ActorTurn&) = delete;

  // Fails the turn if nothing is stored under this name.
  bool require_existing();
  // The actor's ids and facts, or null when the store is not `ok`.
  Recall* recall();
  Hash64 incarnation() const { return head_->incarnation; }
  RecallLedger& recall_ledger() { return head_->recall; }
  // For ids, groups and keys. Seeded, so that senders cannot aim for collisions.
  std::optional<Hash64> hash(std::string_view text) const;

  const Millis now_ms;
  const Millis retention_ms;
  const Millis lease_ms;
  const Hash64 random;
  const bool exists;
  Store store;
  bool changes_nothing = false;  // Spares the host a commit.

 protected:
  ActorTurn(const TurnInput& input, RecallCache& cache, std::string_view actor_class);
  ~ActorTurn() = default;

  // The constructor of each class of turn calls this. False when the head is damaged.
  template <class Head>
  bool load(const TurnInput& input, Head& head) {
    head_ = &head;
    if (!exists) {
      head.incarnation = input.random;
      if (store.is_empty() == false) store.fail(damaged(kHeadKey, "is missing"));
    } else {
      store.parse(kHeadKey, *input.head, head);
    }
    return !store.fault();
  }

 private:
  RecallCache& cache_;
  RecallCache::Token cache_token_;
  std::string_view actor_class_;
  ActorHead* head_ = nullptr;
};

// For a class of actor whose turns need nothing but its head.
template <class Head>
struct TurnOn : ActorTurn {
  TurnOn(const TurnInput& input, RecallCache& cache) : ActorTurn(input, cache, "actor") {
    load(input, head);
  }

  Head head;
};

FactPage list_facts(ActorTurn& turn, const FactQuery& query);

}  // namespace sumbucket
