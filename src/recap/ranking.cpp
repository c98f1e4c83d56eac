// The order of a recap's lines.
#include <algorithm>
#include <bit>

#include "recap/kind_table.h"

namespace sumbucket {
namespace {

// So many odd lines compete with the kinds for room. The others wait until every kind has a line.
constexpr std::uint32_t kCompetingOddLines = 4;

// What has changed comes first, and routine last. Within each, severity decides. Below that it adds
// up bits of surprise: for being rare, for beginning after the recap's opening, for being odd, and
// for words of failure outside the bulk of the events.
std::uint64_t weight_of(const KindLine& line, std::uint64_t alike, std::uint64_t total) {
  constexpr std::uint64_t kLateBits = 6;
  constexpr std::uint64_t kOddBits = 6;
  constexpr std::uint64_t kBadBits = 8;
  const std::uint64_t rare = std::bit_width(total / std::clamp<std::uint64_t>(alike, 1, total));
  const std::uint64_t late =
      line.is_personal() ? 0 : std::min(kLateBits, 3 * kLateBits * line.first_position / total);
  const std::uint64_t odd = line.oddity ? kOddBits : 0;
  const std::uint64_t bad =
      line.sounds_bad && !line.level && 2 * line.count <= total ? kBadBits : 0;
  const auto level = static_cast<std::uint64_t>(line.level.value_or(Level::kInfo));
  // What people do is neither news nor routine to them, and an odd value may never have come
  // before.
  const bool is_routine = line.novelty.is_routine && !line.oddity && !line.is_personal();
  const bool has_changed = line.was_new || (line.novelty.news && !line.is_personal());
  const std::uint64_t standing = has_changed ? 2 : is_routine ? 0 : 1;
  return standing << 11 | level << 8 | (rare + std::max(late, odd) + bad);
}

bool is_above_usual(const KindLine& line, std::span<const KindLine> lines) {
  for (std::uint32_t index = line.kind;; index = lines[index].next) {
    const KindLine& other = lines[index];
    if (other.taken_level < line.taken_level && other.count > line.count) return true;
    if (other.next == 0) return false;
  }
}

// In rank order, except that every fourth turn goes to the largest line that has not had one.
void give_turns(std::vector<RankedKind>& ranked) {
  std::vector<std::uint64_t> counts;
  std::vector<std::uint64_t> competes;
  std::uint32_t odd_count = 0;
  for (const RankedKind& kind : ranked) {
    counts.push_back(kind.line.count);
    competes.push_back(!kind.line.oddity || ++odd_count <= kCompetingOddLines ||
                       kind.line.novelty.news || kind.line.level >= Level::kError);
  }
  const std::vector<std::uint32_t> by_size = highest_first(counts);
  const std::vector<std::uint32_t> by_rank = highest_first(competes);
  std::size_t next_ranked = 0;
  std::size_t next_large = 0;
  for (std::uint32_t turn = 1; turn <= ranked.size(); ++turn) {
    while (ranked[by_rank[next_ranked]].turn > 0) ++next_ranked;
    while (ranked[by_size[next_large]].turn > 0) ++next_large;
    ranked[turn % 4 == 2 ? by_size[next_large] : by_rank[next_ranked]].turn = turn;
  }
}

}  // namespace

std::vector<RankedKind> KindTable::ranked() const {
  std::vector<std::uint64_t> weights;
  weights.reserve(lines_.size());
  for (const KindLine& line : lines_) {
    // Of equal weights, the one that began first is likelier to be the cause.
    constexpr unsigned kPositionBits = 40;
    const std::uint64_t earliness =
        ~line.first_position & ((std::uint64_t{1} << kPositionBits) - 1);
    // What a person did is as rare as its type, however it is worded.
    std::uint64_t alike = line.count;
    for (std::size_t other = 0; line.is_personal() && is_by_level_ && other < lines_.size();
         ++other) {
      if (&lines_[other] != &line && kinds_.type(lines_[other].kind) == kinds_.type(line.kind))
        alike += lines_[other].count;
    }
    weights.push_back(line.count == 0
                          ? 0
                          : weight_of(line, alike, std::max(count_, line.count)) << kPositionBits |
                                earliness);
  }
  std::vector<RankedKind> ranked;
  for (const std::uint32_t index : highest_first(weights)) {
    const KindLine& line = lines_[index];
    if (line.count == 0) continue;
    const std::uint32_t kind = is_by_level_ ? line.kind : index;
    ranked.push_back({.number = index + 1,
                      .type = kinds_.type(kind),
                      .pattern = kinds_.pattern(kind),
                      .line = line,
                      .is_above_usual = is_by_level_ && is_above_usual(line, lines_),
                      .has_mixed_levels = !is_by_level_ && line.count > 1});
  }
  give_turns(ranked);
  return ranked;
}

}  // namespace sumbucket
