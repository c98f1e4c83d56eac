#include "recap/spread.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "kinds/characters.h"
#include "kinds/quantity.h"

namespace sumbucket {
namespace {

using Form = PlacedValue::Form;
using Sort = Variation::Sort;

constexpr std::size_t kValueBytesMax = 80;
constexpr std::size_t kValueOverheadBytes = 20;
constexpr std::uint64_t kSpreadBytesMax = 200'000;
constexpr std::uint64_t kBytesForManyValues = 90'000;
constexpr std::size_t kValuesMax = 1000;
constexpr std::size_t kStraysMax = 4;

constexpr std::size_t kListedValuesMax = 20;
constexpr std::size_t kListedBytesMax = 360;
constexpr std::size_t kShortValueBytes = 24;
constexpr std::size_t kVariationsMax = 4;
constexpr std::size_t kPinsMax = 6;
constexpr std::size_t kPinnedValuesMax = 5;

void add_number(Spread& spread, std::string_view text) {
  if (!spread.extremes[0].is_valid && !spread.extremes[1].is_valid) return;
  const Quantity quantity = read_quantity(text).value_or(Quantity());
  const Hash64 unit{hash_of(quantity.unit, hash_of(quantity.currency))};
  const bool is_first = !spread.unit;
  if (is_first) spread.unit = unit;
  spread.is_measure |=
      quantity.has_separator || !quantity.unit.empty() || !quantity.currency.empty();
  for (std::size_t reading = 0; reading < 2; ++reading) {
    Extremes& extremes = spread.extremes[reading];
    const std::optional<double> number = quantity.readings[reading];
    if (!number || unit != spread.unit || !extremes.is_valid) {
      extremes = {.is_valid = false};
      continue;
    }
    if (is_first || *number < extremes.least) {
      extremes.least = *number;
      extremes.least_text = shown_value(text);
    }
    if (is_first || *number > extremes.greatest) {
      extremes.greatest = *number;
      extremes.greatest_text = shown_value(text);
    }
  }
}

void add_stray(Spread& spread, Hash64 hash, std::string_view text, SpreadBudget& budget) {
  std::vector<ValueCount>& strays = spread.strays;
  auto stray = std::ranges::find(strays, hash, &ValueCount::hash);
  if (stray == strays.end()) {
    if (strays.size() < kStraysMax && budget.take(kValueBytesMax, false)) strays.emplace_back();
    stray = std::ranges::find(strays, 0U, &ValueCount::count);
    if (stray == strays.end()) {
      for (ValueCount& each : strays) --each.count;
      return;
    }
    *stray = {hash};
  }
  // Most never come twice.
  if (++stray->count == 2) stray->text = shown_value(text);
}

bool is_common(const ValueCount& value, const Spread& spread) {
  return value.count > 1 && value.count >= spread.count / 20;
}

// Values are told apart by their order in a run, which means nothing if their number varies.
bool is_regular(std::span<const Spread> spreads, const Spread& spread, std::uint64_t count) {
  return !is_in_wildcards(spread.place) || spread.form == Form::kPhrase ||
         std::ranges::all_of(spreads, [&](const Spread& other) {
           return other.place / kPlacesPerRun != spread.place / kPlacesPerRun ||
                  other.count == count;
         });
}

Sort sort_of(const Spread& spread, std::span<const ValueCount* const> sorted) {
  std::uint64_t top_count = 0;
  for (const ValueCount* value : sorted.first(std::min<std::size_t>(3, sorted.size())))
    top_count += value->count;
  const bool is_wide = spread.has_more || sorted.size() > (spread.is_measure ? 3 : 8);
  const bool repeats =
      spread.has_more ? is_common(*sorted[0], spread) : 2 * spread.count >= 3 * sorted.size();
  if (spread.range() != nullptr && is_wide &&
      (spread.is_measure || (repeats && 5 * top_count < 3 * spread.count)))
    return Sort::kQuantity;
  return repeats ? Sort::kState : Sort::kIdentifier;
}

// Two more of these tell a reader nothing.
bool is_opaque(std::string_view text) {
  return std::ranges::count_if(text, is_digit) >= 7 ||
         (text.size() > kShortValueBytes && text.find(' ') == std::string_view::npos &&
          character_at(text, 0).size_bytes == 1);
}

// All of them, if they are few and short.
std::size_t listed_count(Sort sort, std::span<const ValueCount* const> sorted, bool has_more) {
  if (sort == Sort::kQuantity) return 0;
  std::size_t bytes = 0;
  for (const ValueCount* value : sorted) bytes += value->text.size() + 4;
  if (!has_more && sorted.size() <= kListedValuesMax &&
      bytes <= (sort == Sort::kState && sorted.size() > 6 ? kListedBytesMax / 4 : kListedBytesMax))
    return sorted.size();
  if (sort == Sort::kIdentifier && is_opaque(sorted[0]->text)) return 0;
  // "And 1 other" would be no shorter than naming it.
  const std::size_t named = sort == Sort::kState ? 3 : 2;
  return sorted.size() <= named + 1 ? sorted.size() : named;
}

Variation variation_of(const Spread& spread) {
  const std::vector<const ValueCount*> sorted = commonest_first(spread);
  Variation variation{.sort = sort_of(spread, sorted),
                      .distinct = sorted.size(),
                      .has_more = spread.has_more,
                      .is_actor = spread.place == kActorPlace};
  const std::size_t listed = listed_count(variation.sort, sorted, spread.has_more);
  for (std::size_t index = 0; index < listed && !sorted[index]->text.empty(); ++index)
    variation.top.push_back(*sorted[index]);
  if (const Extremes* range = spread.range()) {
    variation.least = range->least_text;
    variation.greatest = range->greatest_text;
  }
  return variation;
}

}  // namespace

std::string shown_value(std::string_view text) { return shortened(text, kValueBytesMax); }

bool SpreadBudget::take(std::size_t bytes, bool is_one_of_many) {
  if (used_bytes >= (is_one_of_many ? kBytesForManyValues : kSpreadBytesMax)) return false;
  used_bytes += std::min(bytes, kValueBytesMax) + kValueOverheadBytes;
  return true;
}

void Spread::add(const PlacedValue& value, std::uint64_t position, SpreadBudget& budget) {
  if (count++ == 0 || value.form == Form::kWord) form = value.form;
  const Hash64 hash{hash_of(value.text)};
  auto known = std::ranges::lower_bound(values, hash, {}, &ValueCount::hash);
  const bool is_known = known != values.end() && known->hash == hash;
  if (!is_known || known->count == 0) add_number(*this, value.text);
  if (!is_known) {
    // Past what a line would list, only a value that comes again needs its text.
    const std::string_view text = values.size() < kListedValuesMax ? value.text : "";
    // Once one is turned away, a later one may have come before.
    has_more = has_more || values.size() >= kValuesMax ||
               !budget.take(text.size(), values.size() > kFewValues);
    if (has_more) return add_stray(*this, hash, value.text, budget);
    known = values.insert(known, {hash, shown_value(text)});
  } else if (known->text.empty() && budget.take(value.text.size(), known->count < count / 50)) {
    known->text = shown_value(value.text);
  }
  ++known->count;
  known->last_position = position;
}

const ValueCount* Spread::find(Hash64 hash) const {
  const auto found = std::ranges::lower_bound(values, hash, {}, &ValueCount::hash);
  return found != values.end() && found->hash == hash ? &*found : nullptr;
}

const Extremes* Spread::range() const {
  const auto& [point, comma] = extremes;
  if (!unit || (!point.is_valid && !comma.is_valid)) return nullptr;
  if (point.is_valid != comma.is_valid) return point.is_valid ? &point : &comma;
  const bool agree =
      point.least_text == comma.least_text && point.greatest_text == comma.greatest_text;
  return agree ? &point : nullptr;
}

bool Spread::misses_common_value() const {
  return !is_quantity() && std::ranges::any_of(strays, [&](const ValueCount& stray) {
    return is_common(stray, *this);
  });
}

void Spread::restart(SpreadBudget& budget) {
  Spread empty{.place = place};
  for (const ValueCount& stray : strays) {
    if (!is_common(stray, *this)) continue;
    budget.take(stray.text.size(), false);
    empty.values.insert(std::ranges::lower_bound(empty.values, stray.hash, {}, &ValueCount::hash),
                        {stray.hash, stray.text});
  }
  *this = std::move(empty);
}

std::vector<std::uint32_t> highest_first(std::span<const std::uint64_t> values) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t index = 0; index < values.size(); ++index) {
    const auto is_higher = [&](std::uint32_t one, std::uint32_t other) {
      return values[one] > values[other];
    };
    order.insert(std::ranges::upper_bound(order, index, is_higher), index);
  }
  return order;
}

std::vector<const ValueCount*> commonest_first(const Spread& spread) {
  std::vector<std::uint64_t> weights;
  weights.reserve(spread.values.size());
  for (const ValueCount& value : spread.values)
    weights.push_back(value.count << 32 | (~value.last_position & UINT32_MAX));
  std::vector<const ValueCount*> sorted;
  for (const std::uint32_t index : highest_first(weights)) {
    if (spread.values[index].count > 0) sorted.push_back(&spread.values[index]);
  }
  return sorted;
}

std::vector<Variation> variations_of(std::span<const Spread> spreads, std::uint64_t count) {
  std::vector<Variation> all;
  std::vector<std::uint64_t> weights;
  for (const Spread& spread : spreads) {
    const auto counted = std::ranges::count_if(
        spread.values, [](const ValueCount& value) { return value.count > 0; });
    // With so little room, it has nothing to tell.
    if (count == 1 || counted < (spread.has_more ? 5 : 1) || !is_regular(spreads, spread, count))
      continue;
    Variation variation = variation_of(spread);
    const bool is_in_title = spread.form != Form::kUnsaid && spread.place != kExceptionPlace;
    const bool is_constant = variation.distinct == 1 && spread.count == count && !spread.has_more;
    // Such as a host and its address, or a second count of ids.
    const auto says_the_same = [&](const Variation& other) {
      if (other.top.empty() || variation.top.empty())
        return other.top.size() == variation.top.size() && other.sort == Sort::kIdentifier &&
               variation.sort == Sort::kIdentifier;
      return other.distinct == variation.distinct && other.top[0].hash == variation.top[0].hash;
    };
    if ((is_constant && is_in_title) || std::ranges::any_of(all, says_the_same)) continue;
    weights.push_back(!is_in_wildcards(spread.place) ? 4
                      : spread.form == Form::kTime   ? 0
                                                     : 3 - static_cast<unsigned>(variation.sort));
    all.push_back(std::move(variation));
  }
  std::vector<std::uint32_t> chosen = highest_first(weights);
  chosen.resize(std::min(chosen.size(), kVariationsMax));
  std::vector<Variation> variations;
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    if (std::ranges::count(chosen, index) > 0) variations.push_back(std::move(all[index]));
  }
  return variations;
}

bool Pin::admits(const Places& places) const {
  return std::ranges::count(values, shown_value(places.at(place))) > 0;
}

std::vector<Pin> pins_of(std::span<const Spread> spreads, std::uint64_t count) {
  std::vector<Pin> pins;
  for (const Spread& spread : spreads) {
    const std::size_t distinct = spread.values.size();
    const bool repeats = spread.count >= 3 * distinct;
    const bool is_state = spread.form == Form::kSign ||
                          (spread.form == Form::kWord && (repeats || distinct == 1)) ||
                          (spread.form == Form::kValue && repeats && !spread.is_quantity());
    if (!is_state || spread.has_more || distinct == 0 || distinct > kPinnedValuesMax ||
        pins.size() == kPinsMax || !is_regular(spreads, spread, count))
      continue;
    Pin& pin = pins.emplace_back(spread.place);
    for (const ValueCount* value : commonest_first(spread)) pin.values.push_back(value->text);
    if (spread.count < count) pin.values.emplace_back();
  }
  return pins;
}

}  // namespace sumbucket
