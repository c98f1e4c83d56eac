#include "recap/oddities.h"

#include <algorithm>

#include "kinds/characters.h"

namespace sumbucket {
namespace {

// More rare values than this are a long tail. Codes, such as 503 and IOException, may have a longer
// one than names do.
constexpr std::size_t kRareCodesMax = 5;
constexpr std::size_t kRareNamesMax = 2;
// So many times as common as a rare value are all the others.
constexpr std::uint64_t kRareGap = 4;
constexpr std::size_t kFollowedValuesMin = 3;
// The search compares each pair of them.
constexpr std::size_t kFollowedPlacesMax = 100;

bool is_amount(const Spread& spread) {
  const Extremes* range = spread.range();
  // With a unit that is no known word, 5000 and 5001 are still no codes.
  return range != nullptr &&
         (spread.is_measure || (range->least >= 1000 && range->greatest < 1.1 * range->least));
}

// A long number or an address.
bool is_id(const ValueCount* value) {
  return std::ranges::count_if(value->text, is_digit) >= (value->text.starts_with("0x") ? 10 : 7);
}

bool is_code(const ValueCount* value) {
  return std::ranges::all_of(value->text, is_digit) ||
         std::ranges::any_of(value->text, is_ascii_capital);
}

bool may_hold_states(const Spread& spread, const KindLine& line) {
  using Form = PlacedValue::Form;
  const std::size_t distinct = spread.values.size();
  if (spread.has_more || distinct > Spread::kFewValues) return false;
  if (spread.form == Form::kSign) return true;
  // Somebody's one comment on another page is nothing odd.
  const bool is_text = spread.form == Form::kWord || spread.form == Form::kPhrase;
  return (is_text ? !line.is_personal() : spread.form == Form::kValue && !is_amount(spread)) &&
         2 * distinct < spread.count && 10 * spread.count >= 9 * line.count;
}

std::vector<const ValueCount*> rare_values_in(const Spread& spread, std::uint64_t count) {
  std::vector<const ValueCount*> values = commonest_first(spread);
  std::ranges::reverse(values);
  if (spread.form == PlacedValue::Form::kSign) {
    if (!values.empty() && values.back()->count >= count - spread.count) values.pop_back();
    values.resize(std::min(values.size(), kRareCodesMax));
    return values;
  }
  std::size_t rare = 0;
  for (std::size_t next = 1; next < values.size(); ++next) {
    const std::uint64_t own = values[next - 1]->count;
    const bool are_codes = std::ranges::all_of(std::span(values).first(next), is_code);
    if (own > count / own || next > (are_codes ? kRareCodesMax : kRareNamesMax)) break;
    if (kRareGap * own <= values[next]->count) rare = next;
  }
  values.resize(rare);
  std::erase_if(values, is_id);
  return values;
}

// One place of one kind, over all its lines.
struct Trail {
  std::uint32_t kind;
  Place place;
  std::vector<const Spread*> spreads;

  ValueCount sum_of(Hash64 hash) const {
    ValueCount sum;
    for (const Spread* spread : spreads) {
      const ValueCount* value = spread->find(hash);
      if (value == nullptr) continue;
      sum.count += value->count;
      sum.last_position = std::max(sum.last_position, value->last_position);
    }
    return sum;
  }
};

bool names_things(const Spread& spread) {
  return is_in_wildcards(spread.place) && spread.form != PlacedValue::Form::kTime &&
         !spread.has_more && spread.values.size() >= kFollowedValuesMin && !spread.is_quantity();
}

std::vector<Trail> trails_of(std::span<const KindLine> lines, std::size_t kind_count) {
  std::vector<Trail> trails;
  for (std::uint32_t kind = 0; kind < kind_count && trails.size() < kFollowedPlacesMax; ++kind) {
    const std::size_t first = trails.size();
    bool is_whole = true;
    for (std::uint32_t index = kind;; index = lines[index].next) {
      for (const Spread& spread : lines[index].spreads) {
        auto trail = std::ranges::find(trails.begin() + static_cast<std::ptrdiff_t>(first),
                                       trails.end(), spread.place, &Trail::place);
        if (trail == trails.end()) trail = trails.insert(trail, {kind, spread.place});
        trail->spreads.push_back(&spread);
      }
      is_whole = is_whole && !lines[index].spreads.empty();
      if (lines[index].next == 0) break;
    }
    // That a value is absent can be said only where all were counted.
    std::erase_if(trails, [&](const Trail& trail) {
      return trail.kind == kind &&
             (!is_whole || std::ranges::any_of(trail.spreads, &Spread::has_more) ||
              std::ranges::none_of(trail.spreads,
                                   [](const Spread* each) { return names_things(*each); }));
    });
  }
  return trails;
}

std::optional<Oddity> unfollowed_by(const Trail& trail, const Spread& spread) {
  Oddity oddity{.place = spread.place};
  std::size_t others = 0;
  for (const ValueCount& value : spread.values) {
    const ValueCount there = trail.sum_of(value.hash);
    const bool is_followed = there.last_position > value.last_position;
    if (is_followed && there.count == value.count) {
      ++oddity.usual;
    } else if (!is_followed && there.count < value.count) {
      oddity.hashes.push_back(value.hash);
    } else if (++others > spread.values.size() / 8) {
      return std::nullopt;
    }
  }
  std::size_t following = 0;
  for (const Spread* each : trail.spreads) following += each->values.size();
  const bool is_pairing = oddity.usual >= std::max(kFollowedValuesMin, oddity.hashes.size()) &&
                          2 * oddity.usual >= following;
  return is_pairing && !oddity.hashes.empty() ? std::optional(std::move(oddity)) : std::nullopt;
}

}  // namespace

std::vector<Oddity> rare_values_in(const KindLine& line) {
  std::vector<Oddity> oddities;
  for (const Spread& spread : line.spreads) {
    if (!may_hold_states(spread, line)) continue;
    for (const ValueCount* value : rare_values_in(spread, line.count))
      oddities.push_back({spread.place, {value->hash}, value->text});
  }
  return oddities;
}

std::optional<Oddity> unseen_state_in(const KindLine& line, const Places& places) {
  for (const Spread& spread : line.spreads) {
    const std::string_view value = may_hold_states(spread, line) ? places.at(spread.place) : "";
    if (const Hash64 hash{hash_of(value)}; !value.empty() && spread.find(hash) == nullptr)
      return Oddity{spread.place, {hash}, shown_value(value)};
  }
  return std::nullopt;
}

std::vector<Unfollowed> unfollowed_values_in(std::span<const KindLine> lines, const Kinds& kinds) {
  const std::vector<Trail> trails = trails_of(lines, kinds.size());
  std::vector<Unfollowed> all;
  std::size_t tried = 0;
  for (std::uint32_t index = 0; index < lines.size(); ++index) {
    std::optional<Oddity> best;
    for (const Spread& spread : lines[index].spreads) {
      if (lines[index].is_personal() || !names_things(spread) || ++tried > kFollowedPlacesMax)
        continue;
      for (const Trail& trail : trails) {
        if (trail.kind == lines[index].kind) continue;
        std::optional<Oddity> oddity = unfollowed_by(trail, spread);
        if (!oddity || (best && best->usual >= oddity->usual)) continue;
        best = std::move(oddity);
        best->lacks = kinds.pattern(trail.kind);
      }
    }
    if (best) all.push_back({index, std::move(*best)});
  }
  return all;
}

}  // namespace sumbucket
