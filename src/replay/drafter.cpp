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

}  // namespace

Drafter::Drafter(std::uint64_t count, Millis oldest_ms, Millis newest_ms)
    : count_(count),
      digest_{.activity = Activity::between(oldest_ms, newest_ms),
              .oldest_ms = oldest_ms,
              .newest_ms = newest_ms} {}

void Drafter::add(Millis at_ms, const Event& event) {
  const LoggedEvent logged{.group = key_from(event.group),
                           .fact_key = key_from(event.fact_key),
                           .type = event.type,
                           .actor = event.actor,
                           .brief = event.brief,
                           .json = event.json};
  digest_event(digest_, at_ms, logged, count_ == 1, actors_);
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
