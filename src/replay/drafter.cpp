#include "replay/drafter.h"

#include <optional>
#include <string>
#include <string_view>

#include "base/hash.h"

namespace sumbucket {
namespace {

std::optional<Hash64> key_from(std::string_view text) {
  if (text.empty()) return std::nullopt;
  return Hash64{hash_of(text)};
}

LoggedEvent as_logged(const Event& event) {
  return {.group = key_from(event.group),
          .fact_key = key_from(event.fact_key),
          .type = event.type,
          .actor = event.actor,
          .brief = event.brief,
          .json = event.json};
}

}  // namespace

Drafter::Drafter(std::uint64_t count, Millis oldest_ms, Millis newest_ms)
    : count_(count),
      oldest_ms_(oldest_ms),
      newest_ms_(newest_ms),
      digest_(Digest::of({}, oldest_ms, newest_ms)) {}

void Drafter::learn(const Event& event) { learn_event(digest_, as_logged(event)); }

void Drafter::add(Millis at_ms, const Event& event) {
  finish_learning(digest_);
  digest_event(digest_, at_ms, as_logged(event), count_ == 1, actors_, recollection_);
  if (++added_ < count_) return;
  finish_count(digest_, actors_);
  added_ = 0;
}

Draft Drafter::draft() const {
  return {.email = {.stream = std::string(kDefaultStream),
                    .count = count_,
                    .totals = digest_.totals,
                    .oldest_ms = digest_.oldest_ms,
                    .newest_ms = digest_.newest_ms},
          .digest = digest_};
}

}  // namespace sumbucket
