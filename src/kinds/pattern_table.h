#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kinds/shape.h"

namespace sumbucket {

struct KindType {
  std::string name;
  bool has_untitled = false;
  // These serve learning only.
  bool is_severe = false;
  std::uint64_t count = 0;
  std::uint64_t shed_count = 0;    // Events whose patterns were given up.
  std::uint64_t missed_count = 0;  // The most events that it can have had before it was admitted.
  std::uint32_t calm = 0;          // Rises with each title of a known shape, falls with a new one.

  std::uint32_t pattern_count = 0;  // Not stored.

  void fields(auto& field) {
    field(1, name);
    field(2, has_untitled);
    field(3, is_severe);
    field(4, count);
    field(5, shed_count);
    field(6, missed_count);
    field(7, calm);
  }
};

struct KindPattern {
  enum Mark : std::uint8_t {
    kSevere = 1,
    kActor = 2,
    kIdentifier = 4,
    kTrusted = 8,  // Seen while its type's titles repeated: if it is rare, it is no chatter.
  };
  bool is(Mark mark) const { return (marks & mark) != 0; }

  std::string text;
  std::uint32_t type = 0;
  std::uint64_t count = 0;
  std::uint8_t marks = 0;

  // Not stored.
  std::vector<ShapeToken> tokens;
  bool is_proposed = false;

  void fields(auto& field) {
    field(1, text);
    field(2, type);
    field(3, count);
    field(4, marks);
  }
};

// Types and their patterns, in order of arrival. The indexes are not stored, and no answer depends
// on their layout.
class PatternTable {
 public:
  std::optional<std::uint32_t> find_type(std::string_view name) const;
  // The pattern with exactly these tokens, or else the closest that they fit.
  std::optional<std::uint32_t> find(std::uint32_t type, ShapeTokens tokens) const;

  std::uint32_t add_type(std::string_view name);
  void add(KindPattern pattern);
  // Adds `proposals`, and moves each pattern's events to another that covers it, if there is one.
  // A proposal that gains none is dropped.
  void fold(std::vector<KindPattern> proposals);
  // Removes the patterns and types whose count is 0.
  void sweep();

  // Upper bounds on the stored form.
  std::size_t pattern_bytes() const { return pattern_bytes_; }
  static std::size_t bytes_of(const KindPattern& pattern) { return pattern.text.size() + 24; }

  void fields(auto& field) {
    field(1, types);
    field(2, patterns);
    field.require(restore());
  }

  std::vector<KindType> types;
  std::vector<KindPattern> patterns;

 private:
  // Hash chains over the numbers 0, 1, 2..., in order of their adding.
  class Chains {
   public:
    void clear();
    void add(std::uint64_t key);
    // The next number with `key`: the first, or the one after `previous`.
    std::optional<std::uint32_t> next(std::uint64_t key,
                                      std::optional<std::uint32_t> previous = {}) const;

   private:
    std::vector<std::uint64_t> keys_;
    std::vector<std::uint32_t> heads_, links_;  // A number plus one; 0 ends a chain.
  };

  bool restore();
  void reindex();
  void index(KindPattern& pattern);
  std::optional<std::uint32_t> closest(std::uint32_t type, ShapeTokens tokens,
                                       const KindPattern* skipped) const;

  Chains by_name_;
  Chains by_shape_;
  Chains by_word_;                        // Under one word, which a title must have to fit.
  std::vector<std::uint64_t> word_bits_;  // A Bloom filter of each pattern's words.
  std::size_t pattern_bytes_ = 0;
};

}  // namespace sumbucket
