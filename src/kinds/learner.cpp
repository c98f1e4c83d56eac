#include <algorithm>
#include <utility>

#include "kinds/generalise.h"
#include "kinds/keyed.h"
#include "kinds/kinds.h"
#include "kinds/shed.h"

namespace sumbucket {
namespace {

// A full table is brought down to half, so the work of that is spread over many titles.
constexpr std::size_t kKeptPatternsMax = 2000;
constexpr std::size_t kKeptPatternBytesMax = 210'000;
constexpr std::size_t kKindPatternBytesMax = 120'000;
// Looking for templates is most of what free text costs. After so many vain tries, only one round
// in so many looks.
constexpr std::uint32_t kPatienceRounds = 8;

// Types are limited in slots, of which a long name takes several. A third of the slots stay with
// the first types, a third go to the largest of the later ones, and a third are for newcomers.
constexpr std::size_t kTypeSlotsMax = 768;
constexpr std::size_t kTypeSlotBytes = 48;
constexpr std::size_t kTypeBytesMax = 1024;

// A type is calm once well over four titles in five have lately been of known shapes.
constexpr std::uint32_t kCalm = 32;
constexpr std::uint32_t kCalmLostToNewShape = 4;
constexpr std::uint32_t kTrustedPatternsMax = 400;

std::size_t slots_of_type(std::string_view name) { return 1 + name.size() / kTypeSlotBytes; }

std::size_t slots_of_types(const PatternTable& table) {
  std::size_t slots = 0;
  for (const KindType& type : table.types) slots += slots_of_type(type.name);
  return slots;
}

}  // namespace

void KindLearner::add(const Titled& titled) {
  if (titled.type.size() > kTypeBytesMax) return;
  const auto known_type = table_.find_type(titled.type);
  const std::uint32_t type_index = known_type ? *known_type : admit_type(titled.type);
  KindType& type = table_.types[type_index];
  ++type.count;
  type.is_severe |= titled.is_severe;

  const Shape shape = shape_of_title(titled);
  if (shape.size == 0) {
    type.has_untitled = true;
    return;
  }
  const auto marks = static_cast<std::uint8_t>(
      (titled.is_severe ? KindPattern::kSevere : 0) | (shape.has_actor ? KindPattern::kActor : 0) |
      (shape.has_identifier ? KindPattern::kIdentifier : 0));
  if (const auto known = table_.find(type_index, shape.tokens())) {
    ++table_.patterns[*known].count;
    table_.patterns[*known].marks |= marks;
    note_repeat(type_index);
    return;
  }
  type.calm -= std::min(type.calm, kCalmLostToNewShape);
  table_.add({.text = write_pattern(titled.title, shape.tokens()),
              .type = type_index,
              .count = 1,
              .marks = marks});
  if (table_.patterns.size() > kKeptPatternsMax || table_.pattern_bytes() > kKeptPatternBytesMax) {
    make_room();
  }
}

void KindLearner::make_room() {
  const std::size_t before = table_.patterns.size();
  if (futile_rounds_ < kPatienceRounds || futile_rounds_ % kPatienceRounds == 0) generalise(table_);
  futile_rounds_ = table_.patterns.size() * 4 > before * 3 ? futile_rounds_ + 1 : 0;
  shed_to_fit(table_, kKeptPatternsMax / 2, kKeptPatternBytesMax / 2);
}

void KindLearner::note_repeat(std::uint32_t type) {
  KindType& known = table_.types[type];
  if (known.calm >= kCalm) return;
  ++known.calm;
  if (known.calm < kCalm || known.pattern_count > kTrustedPatternsMax) return;
  for (KindPattern& pattern : table_.patterns) {
    if (pattern.type == type) pattern.marks |= KindPattern::kTrusted;
  }
}

// Lossy counting: a newcomer is credited with the events that it may have had unrecorded, so a
// large type overtakes small ones however late it comes.
std::uint32_t KindLearner::admit_type(std::string_view name) {
  if (slots_of_types(table_) + slots_of_type(name) > kTypeSlotsMax) {
    std::vector<Keyed> by_size;
    std::size_t slots = 0;
    std::size_t severe_slots = 0;
    for (std::size_t i = 0; i < table_.types.size(); ++i) {
      const KindType& type = table_.types[i];
      slots += slots_of_type(type.name);
      if (slots <= kTypeSlotsMax / 3) continue;
      if (type.is_severe) severe_slots += slots_of_type(type.name);
      const bool is_spared = type.is_severe && severe_slots <= kTypeSlotsMax / 12;
      const auto size = std::min<std::uint64_t>(type.count + type.missed_count, UINT32_MAX);
      by_size.push_back(keyed(is_spared ? 0 : ~size, i));
    }
    sort_by_key(by_size);
    slots = 0;
    for (const Keyed& ranked : by_size) {
      KindType& type = table_.types[ranked.item];
      slots += slots_of_type(type.name);
      if (slots <= kTypeSlotsMax / 3) continue;
      missed_count_ = std::max(missed_count_, std::exchange(type.count, 0) + type.missed_count);
    }
    table_.sweep();
  }
  const std::uint32_t type = table_.add_type(name);
  table_.types[type].missed_count = missed_count_;
  return type;
}

bool KindLearner::is_within_limits() const {
  return table_.patterns.size() <= kKeptPatternsMax && slots_of_types(table_) <= kTypeSlotsMax &&
         table_.pattern_bytes() <= kKeptPatternBytesMax &&
         std::ranges::all_of(table_.types, [](const KindType& type) { return type.count > 0; });
}

Kinds KindLearner::kinds() const {
  Kinds kinds;
  PatternTable& table = kinds.table_;
  table = table_;
  generalise(table);
  shed_free_text(table);
  // Any type may need a catch-all.
  shed_to_fit(table, Kinds::kMax - table.types.size(), kKindPatternBytesMax);
  for (std::uint32_t i = 0; i < table.types.size(); ++i) {
    const KindType& type = table.types[i];
    if (type.shed_count > 0 || type.has_untitled) table.add({.type = i, .count = 1});
  }
  return kinds;
}

}  // namespace sumbucket
