#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kinds/pattern_table.h"
#include "kinds/shape.h"

// Groups events by the template of their titles, in two passes: a KindLearner reads them all, and
// its Kinds then sorts each. A kind never mixes types. docs/kinds.md gives the rules.
namespace sumbucket {

// Stored in at most 200 KB.
class Kinds {
 public:
  static constexpr std::size_t kMax = 1000;

  std::size_t size() const { return table_.patterns.size(); }
  // An index below `size()`, or nothing if the event fits no kind.
  std::optional<std::uint32_t> kind_of(const Titled& titled) const;
  std::optional<std::uint32_t> kind_of(std::string_view type, const Shape& shape) const;
  // Likewise, but nothing for a title that only falls into the catch-all of a type with templates.
  std::optional<std::uint32_t> template_of(const Titled& titled) const;

  std::string_view type(std::uint32_t kind) const {
    return table_.types[table_.patterns[kind].type].name;
  }
  // Such as "Connection to * timed out after *" or "… commented on …": `*` is a value or a word,
  // and `…` is any text. Empty for a type's catch-all, which also has its events with no title.
  std::string pattern(std::uint32_t kind) const { return table_.patterns[kind].text; }
  ShapeTokens tokens(std::uint32_t kind) const { return table_.patterns[kind].tokens; }

  void fields(auto& field) {
    field(1, table_);
    field.require(size() <= kMax);
  }

 private:
  friend class KindLearner;

  std::optional<std::uint32_t> find(std::string_view type_name, const Shape& shape,
                                    bool takes_strays) const;

  PatternTable table_;
};

// Stored in at most 300 KB. Storing and reloading it changes no result.
class KindLearner {
 public:
  void add(const Titled& titled);
  // Learning may go on afterwards.
  Kinds kinds() const;

  void fields(auto& field) {
    field(1, table_);
    field(2, missed_count_);
    field(3, futile_rounds_);
    field.require(is_within_limits());
  }

 private:
  bool is_within_limits() const;
  std::uint32_t admit_type(std::string_view name);
  void note_repeat(std::uint32_t type);
  void make_room();

  PatternTable table_;
  std::uint64_t missed_count_ = 0;   // The most events that a type that was given up can have had.
  std::uint32_t futile_rounds_ = 0;  // Times in a row that generalising made little room.
};

}  // namespace sumbucket
