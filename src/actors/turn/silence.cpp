#include "actors/turn/silence.h"

#include <algorithm>

#include "base/wildcard.h"

namespace sumbucket {
namespace {

bool erase_named(std::vector<Silence>& silences, std::string_view id) {
  return std::erase_if(silences, [&](const Silence& each) { return each.id == id; }) > 0;
}

}  // namespace

bool Silence::covers(std::string_view alert, std::span<const Label> its_labels,
                     Millis now_ms) const {
  if (now_ms < from_ms || until_ms <= now_ms) return false;
  const auto is_met = [&](const Label& wanted) {
    return std::ranges::any_of(its_labels, [&](const Label& label) {
      return label.name == wanted.name && matches(wanted.value, label.value);
    });
  };
  return std::ranges::all_of(labels, is_met) &&
         (alerts.empty() || std::binary_search(alerts.begin(), alerts.end(), alert));
}

void add_silence(ActorTurn& turn, std::vector<Silence>& silences, const Silence& silence) {
  erase_named(silences, silence.id);
  silences.push_back(silence);
  check_silence_limits(turn, silences.size(), encode(kHeadKey, silences).size());
}

void remove_silence(ActorTurn& turn, std::vector<Silence>& silences, std::string_view id) {
  if (!erase_named(silences, id)) refuse_unknown_silence(turn);
}

void check_silence_limits(ActorTurn& turn, std::size_t count, std::size_t bytes) {
  constexpr std::size_t kMaxSilences = 200;
  constexpr std::size_t kMaxSilenceBytes = 400'000;
  if (count <= kMaxSilences && bytes <= kMaxSilenceBytes) return;
  turn.store.fail({Fault::Code::kConflict,
                   "There may be at most 200 silences, of 400 KB in all: end one first"});
}

void refuse_unknown_silence(ActorTurn& turn) {
  turn.store.fail({Fault::Code::kNotFound, "No such silence: it may have ended"});
}

Millis drop_ended(std::vector<Silence>& silences, Millis now_ms) {
  std::erase_if(silences, [&](const Silence& each) { return each.until_ms <= now_ms; });
  Millis next_ms = kNever;
  for (const Silence& each : silences)
    next_ms = std::min(next_ms, each.from_ms > now_ms ? each.from_ms : each.until_ms);
  return next_ms;
}

}  // namespace sumbucket
