#include "actors/turn/actor_turn.h"

#include "base/hash.h"

namespace sumbucket {

ActorTurn::ActorTurn(const TurnInput& input, RecallCache& cache, std::string_view actor_class)
    : now_ms(input.now_ms),
      retention_ms(input.retention_ms),
      lease_ms(input.lease_ms),
      random(input.random),
      exists(input.head.has_value()),
      store(input.pages, input.whole),
      cache_(cache),
      cache_token_(input.cache_token),
      actor_class_(actor_class) {}

bool ActorTurn::require_existing() {
  if (!exists) store.fail({Fault::Code::kNotFound, "No such " + std::string(actor_class_)});
  return exists;
}

Recall* ActorTurn::recall() {
  Recall& recall = cache_.open(cache_token_);
  if (recall.incarnation != head_->incarnation || recall.sequence != head_->recall.sequence) {
    if (!load_recall(head_->recall, store, now_ms, recall)) return nullptr;
    recall.incarnation = head_->incarnation;
  }
  recall.facts.set_cutoff(now_ms - retention_ms);
  return &recall;
}

std::optional<Hash64> ActorTurn::hash(std::string_view text) const {
  if (text.empty()) return std::nullopt;
  return Hash64{hash_of(text, static_cast<std::uint64_t>(head_->incarnation))};
}

FactPage list_facts(ActorTurn& turn, const FactQuery& query) {
  const Recall* recall = turn.require_existing() ? turn.recall() : nullptr;
  return recall == nullptr ? FactPage{} : recall->facts.select(query);
}

}  // namespace sumbucket
