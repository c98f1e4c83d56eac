#include "recap/memory/recollection.h"

#include "base/hash.h"

namespace sumbucket {

Novelty Recollection::of(const Gist& event, const Shape& shape) {
  if (memory_.kinds().empty()) return {};
  const std::optional<Level> level = event.level();
  std::uint64_t question = hash_of(event.titled().type, level ? 1 + static_cast<int>(*level) : 0);
  for (const ShapeToken& token : shape.tokens()) question = extend_hash(question, token.hash);
  Answer& answer = answers_[question % answers_.size()];
  if (answer.question != question)
    answer = {question, memory_.novelty_of(event.titled(), shape, level, from_ms_, to_ms_)};
  return answer.novelty;
}

}  // namespace sumbucket
