#include "recap/memory/known_kinds.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "kinds/generalise.h"
#include "kinds/keyed.h"

namespace sumbucket {
namespace {

// Of the one-offs that came among many others, the first stay, as they may be a program's start-up,
// and the latest, as they may yet recur.
constexpr std::size_t kFirstChatter = 100;
constexpr std::size_t kLatestChatter = 64;
constexpr std::uint32_t kMaxUntrimmed = 200;
constexpr std::size_t kMinTextBytes = 8000;
// Titles that open with the same eight words differ in a detail.
constexpr std::uint32_t kTellingOpening = 8 * ShapeToken::kWordWeight;

// A path or an id may have a word of failure too.
bool has_bad_word(std::string_view title, const Shape& shape) {
  return sounds_bad(title) && sounds_bad(write_pattern(title, shape.tokens()));
}

bool opens_alike(ShapeTokens one, ShapeTokens other) {
  std::uint32_t weight = 0;
  for (std::size_t i = 0, j = 0; weight < kTellingOpening; ++i, ++j) {
    while (i < one.size() && !one[i].is_fixed()) ++i;
    while (j < other.size() && !other[j].is_fixed()) ++j;
    if (i == one.size() || j == other.size()) return i == one.size() && j == other.size();
    if (one[i].hash != other[j].hash) return false;
    weight += one[i].weight;
  }
  return true;
}

// "Dee liked Q3 plan" is no news where others have liked things, though it may be a kind of its
// own.
std::optional<std::uint32_t> harmless_verb_of(const KnownKind& kind, ShapeTokens tokens) {
  constexpr std::size_t kNameWords = 4;
  if (kind.sounds_bad || kind.level >= Level::kWarning) return std::nullopt;
  for (std::size_t i = 1; i < tokens.size() && i <= kNameWords; ++i) {
    if (tokens[i].is_past && !tokens[i].is_capitalised) return tokens[i].hash;
  }
  return std::nullopt;
}

void merge_into(KnownKind& kept, KnownKind& other) {
  kept.marks |= other.marks;
  kept.sounds_bad = kept.sounds_bad || other.sounds_bad;
  kept.count += std::exchange(other.count, 0);
  kept.first_ms = std::min(kept.first_ms, other.first_ms);
  kept.last_ms = std::max(kept.last_ms, other.last_ms);
  kept.learnt_ms = std::max(kept.learnt_ms, other.learnt_ms);
  // The first of its titles to have a higher level was news.
  if (other.level > kept.level) {
    kept.level = other.level;
    kept.level_last_ms = other.level_last_ms;
    if (other.change && other.level >= Level::kWarning)
      kept.change = {News::kWorse, other.change->at_ms};
  }
  kept.told.merge(other.told);
  kept.returns = std::max(kept.returns, other.returns);
  kept.rate.merge(std::move(other.rate));
}

bool is_chatter(const KnownKind& kind) {
  return kind.count == 1 && !kind.is_trusted && kind.level < Level::kError;
}

std::size_t bare_bytes_of(const KnownKind& kind) {
  return 56 + 3 * kind.signature.size() + (kind.change ? 16 : 0) + (kind.learnt_ms ? 8 : 0) +
         kind.rate.stored_bytes();
}

std::size_t text_bytes_of(const KnownKind& kind) {
  return kind.has_text() ? 5 + kind.type.size() + kind.pattern.size() : 0;
}

// Lowest for the kind that is most worth keeping.
std::uint64_t cheapness_of(const KnownKind& kind) {
  if (kind.told.thrice() != 0) return 0;
  if (kind.told.once() != 0) return 1;
  return kind.is_trusted ? 2 : is_chatter(kind) ? 4 : 3;
}

// The newest first, within each class of `class_of`.
std::vector<Keyed> ranked(const std::vector<KnownKind>& kinds,
                          std::uint64_t (*class_of)(const KnownKind&)) {
  constexpr unsigned kAgeBits = 28;
  Millis newest_ms = kinds.front().touched_ms();
  for (const KnownKind& kind : kinds) newest_ms = std::max(newest_ms, kind.touched_ms());
  std::vector<Keyed> order;
  for (const KnownKind& kind : kinds) {
    const auto age = static_cast<std::uint64_t>((newest_ms - kind.touched_ms()) / kSecondMs);
    order.push_back(keyed(class_of(kind) << kAgeBits | age % (1U << kAgeBits), order.size()));
  }
  sort_by_key(order);
  return order;
}

}  // namespace

void KnownKinds::sweep() {
  std::erase_if(all, [](const KnownKind& kind) { return kind.count == 0; });
}

std::optional<std::size_t> KnownKinds::find(const Titled& titled, const Shape& shape) const {
  const std::uint32_t type_hash = type_hash_of(titled.type);
  const ShapeTokens title = shape.tokens();
  const std::uint64_t bits = KindSignature::bits_of(title);
  std::optional<std::size_t> best;
  std::uint32_t best_weight = 0;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const KnownKind& kind = all[index];
    if (!kind.signature.may_fit(bits) || kind.type_hash != type_hash) continue;
    if (kind.signature.is_exactly(title)) return index;
    const Shape pattern = kind.signature.shape();
    const std::uint32_t weight = weight_of(pattern.tokens());
    if (weight <= best_weight || !fits_shape(pattern.tokens(), title)) continue;
    // A slot that has held "queued" and "done" does not know "failed".
    if (!has_gap(pattern.tokens()) && kind.sounds_bad != has_bad_word(titled.title, shape))
      continue;
    best = index;
    best_weight = weight;
  }
  return best;
}

KnownKind& KnownKinds::add(const Titled& titled, const Shape& shape) {
  ++unwidened_;
  ++untrimmed_;
  return all.emplace_back(KnownKind{.number = next_number_++,
                                    .type_hash = type_hash_of(titled.type),
                                    .signature = KindSignature(shape.tokens()),
                                    .sounds_bad = has_bad_word(titled.title, shape)});
}

KnownKind* KnownKinds::numbered(std::uint32_t number) {
  const auto found = std::ranges::find(all, number, &KnownKind::number);
  return found == all.end() ? nullptr : &*found;
}

bool KnownKinds::has_look_alike(const KnownKind& kind, std::uint32_t before) const {
  const Shape own = KindSignature::blurred(shape_of_pattern(kind.pattern));
  const std::optional<std::uint32_t> verb = harmless_verb_of(kind, own.tokens());
  return std::ranges::any_of(all, [&](const KnownKind& other) {
    if (other.number >= before || other.type_hash != kind.type_hash || !other.is_titled() ||
        (kind.sounds_bad && !other.sounds_bad) ||
        (kind.level >= Level::kWarning && kind.level > other.level))
      return false;
    const Shape known = other.signature.shape();
    return opens_alike(own.tokens(), known.tokens()) || fits_shape(own.tokens(), known.tokens()) ||
           (verb && std::ranges::count(known.tokens(), *verb, &ShapeToken::hash) > 0);
  });
}

bool KnownKinds::is_worth_widening() const {
  // Each round reads all the kinds, and in free text finds nothing.
  constexpr std::uint32_t kPatienceRounds = 8;
  return unwidened_ > all.size() / 32 * (futile_rounds_ < kPatienceRounds ? 1 : 16);
}

bool KnownKinds::is_crowded() const { return untrimmed_ >= kMaxUntrimmed; }

void KnownKinds::widen() {
  unwidened_ = 0;
  PatternTable table;
  for (const KnownKind& kind : all) {
    if (kind.pattern.empty()) continue;
    const std::optional<std::uint32_t> known = table.find_type(kind.type);
    const std::uint32_t type = known ? *known : table.add_type(kind.type);
    ++table.types[type].count;
    table.add({.text = kind.pattern, .type = type, .count = kind.count, .marks = kind.marks});
  }
  generalise(table);

  // For each pattern, the kind that stands for it, and the one for its titles that sound bad.
  std::vector<std::uint32_t> keepers(2 * table.patterns.size());
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    KnownKind& kind = all[index];
    const std::optional<std::uint32_t> type = table.find_type(kind.type);
    if (kind.pattern.empty() || !type) continue;
    const std::optional<std::uint32_t> found =
        table.find(*type, shape_of_pattern(kind.pattern).tokens());
    if (!found) continue;
    const KindPattern& wide = table.patterns[*found];
    std::uint32_t& keeper =
        keepers[2 * *found + (kind.sounds_bad && !has_gap(wide.tokens) ? 1 : 0)];
    if (keeper == 0) {
      keeper = index + 1;
      continue;
    }
    KnownKind& kept = all[keeper - 1];
    kept.pattern = wide.text;
    kept.signature = KindSignature(KindSignature::blurred(shape_of_pattern(wide.text)).tokens());
    merge_into(kept, kind);
  }
  const std::size_t before = all.size();
  sweep();
  futile_rounds_ = all.size() < before ? 0 : futile_rounds_ + 1;
}

void KnownKinds::trim() {
  untrimmed_ = 0;
  std::size_t chatter = 0;
  std::size_t bytes = 0;
  for (const KnownKind& kind : all) {
    chatter += is_chatter(kind) ? 1 : 0;
    bytes += bare_bytes_of(kind) + text_bytes_of(kind);
  }
  if (chatter <= kFirstChatter + kLatestChatter && bytes <= kMaxBytes) return;
  std::size_t place = 0;
  for (KnownKind& kind : all) {
    if (!is_chatter(kind)) continue;
    ++place;
    if (place > kFirstChatter && place + kLatestChatter <= chatter) kind.count = 0;
  }
  sweep();

  bytes = 0;
  for (const Keyed& next : ranked(all, cheapness_of)) {
    KnownKind& kind = all[next.item];
    if (bytes + bare_bytes_of(kind) > kMaxBytes - kMinTextBytes) {
      kind.count = 0;
    } else {
      bytes += bare_bytes_of(kind);
    }
  }
  sweep();
  for (const Keyed& next : ranked(all, [](const KnownKind&) { return std::uint64_t{0}; })) {
    KnownKind& kind = all[next.item];
    bytes += text_bytes_of(kind);
    if (bytes > kMaxBytes) kind.type = kind.pattern = {};
  }
}

}  // namespace sumbucket
