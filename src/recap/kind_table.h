#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kinds/kinds.h"
#include "recap/gist.h"
#include "recap/kind_line.h"

namespace sumbucket {

// As messages show it.
struct RankedKind {
  std::uint32_t number = 0;  // From 1, within its recap.
  std::string_view type;
  std::string pattern;
  KindLine line;
  // With room for fewer lines than there are, those with the lowest turns are shown.
  std::uint32_t turn = 0;
  bool is_above_usual = false;  // More events of its kind have a lower level.
  // From a recap that format 2 first stored: its level is only the highest of its events'.
  bool has_mixed_levels = false;

  void fields(auto& field) {
    field("number", number);
    field("type", type);
    field("pattern", pattern);
    line.fields(field);
    field("turn", turn);
    field("isAboveUsual", is_above_usual);
    field("hasMixedLevels", has_mixed_levels);
  }
};

struct LevelTotal {
  Level level{};
  std::uint64_t count = 0;

  void fields(auto& field) {
    field("level", level);
    field("count", count);
  }
};

// An event, taken apart by the kinds of a recap. It lives as long as its Gist.
struct Sorted {
  Sorted(const Kinds& kinds, const Gist& of);

  const Gist& gist;
  Hash64 title;
  Shape shape;
  std::optional<std::uint32_t> kind;
  Places places;
  bool is_personal;  // It tells of what somebody did.
};

// A recap's events, counted by line. It is kept with the email, to find a line's events again.
class KindTable {
 public:
  KindTable() = default;
  explicit KindTable(Kinds kinds);

  Sorted sort(const Gist& gist) const { return {kinds_, gist}; }
  // Oldest first. `listed_json` is what to show if it becomes its line's example. Returns the
  // line's number.
  std::uint32_t add(Millis at_ms, const Sorted& event, std::string_view listed_json,
                    const Novelty& novelty);
  // After a first count. True if it found odd ones out, or a common value that came too late to be
  // counted: it is then empty again, and the same events must be added once more.
  bool refine();
  void finish();

  // From 1; 0 for an event that has no line.
  std::uint32_t number_of(const Sorted& event) const;
  // What matters most comes first. The types point into this table.
  std::vector<RankedKind> ranked() const;
  // Highest first, without those that no event gave.
  std::vector<LevelTotal> levels() const;
  bool is_by_level() const { return is_by_level_; }
  // Whether most events tell of what people did.
  bool is_activity() const { return 2 * personal_count_ > count_; }

  void fields(auto& field) {
    field(1, kinds_);
    field(2, lines_);
    field(3, count_);
    field(4, example_bytes_);
    field(5, is_by_level_);
    field(6, budget_);
    field(7, level_counts_);
    field(8, personal_count_);
    field(9, guesses_left_);
    field.require(is_sound());
  }

 private:
  bool is_sound() const;
  std::optional<std::uint32_t> find_line(const Sorted& event) const;
  std::uint32_t add_line(std::uint32_t kind, Level level);
  KindLine with_guesses(std::uint32_t index) const;
  std::uint32_t set_apart(std::uint32_t line, Oddity oddity);

  Kinds kinds_;
  std::vector<KindLine> lines_;  // Each kind's first has the kind's index.
  std::uint64_t count_ = 0;
  std::uint64_t example_bytes_ = 0;
  bool is_by_level_ = false;  // Else it has one line for each kind.
  std::uint32_t guesses_left_ = 0;
  SpreadBudget budget_;
  std::array<std::uint64_t, 5> level_counts_{};
  std::uint64_t personal_count_ = 0;
};

}  // namespace sumbucket
