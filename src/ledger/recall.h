#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <unordered_map>
#include <vector>

#include "ledger/fact_table.h"
#include "ledger/id_set.h"

namespace sumbucket {

// What an actor remembers in order to tell news from repeats: its ids and its facts.
struct Recall {
  IdSet ids;
  FactTable facts;
  std::vector<Sighting> unsealed_ids;
  std::vector<Fact> unsealed_facts;
  // The stored state this copy stands for: RecallLedger's `sequence`, within one incarnation.
  std::uint64_t sequence = 0;
  Hash64 incarnation{};
};

// The Recall of recently active actors, within a budget: a Durable Object is evicted with no
// destructor, so nothing else would free them. Any entry can be rebuilt from storage.
// A token names one in-memory actor, and the host takes a new one after a failed commit, so ids
// that never reached the disk cannot make a retry look like a duplicate.
class RecallCache {
 public:
  using Token = std::uint64_t;

  explicit RecallCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  void set_budget(std::size_t budget_bytes) { budget_bytes_ = budget_bytes; }

  // Empty if the token is new or was evicted. Valid until another token is opened.
  Recall& open(Token token);
  void forget(Token token);
  std::size_t memory_bytes();

 private:
  struct Entry {
    Token token = 0;
    std::size_t counted_bytes = 0;
    Recall recall;
  };

  // Only the entry last opened can have grown.
  void recount_newest();

  std::size_t budget_bytes_;
  std::size_t counted_bytes_ = 0;
  std::list<Entry> entries_;  // Most recently opened first.
  std::unordered_map<Token, std::list<Entry>::iterator> by_token_;
};

}  // namespace sumbucket
