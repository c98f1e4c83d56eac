#pragma once

#include <cstdint>
#include <vector>

#include "recap/memory/known_kind.h"

namespace sumbucket {

// A stream's kinds, oldest first: which one a title is of, and which are worth their room.
class KnownKinds {
 public:
  static constexpr std::size_t kMaxBytes = 60'000;

  // `shape` is the title's, blurred.
  std::optional<std::size_t> find(const Titled& titled, const Shape& shape) const;
  KnownKind& add(const Titled& titled, const Shape& shape);
  KnownKind* numbered(std::uint32_t number);
  // Whether it differs too little from one numbered below `before` to be called new.
  bool has_look_alike(const KnownKind& kind, std::uint32_t before) const;

  // Merges kinds by the rules of a recap. The oldest of each set stands for it.
  void widen();
  // Whether enough have been added that widening would be worth its cost.
  bool is_worth_widening() const;
  // Whether so many have been added that it must be widened and trimmed before any more are.
  bool is_crowded() const;
  // Gives up one-offs, the kinds least worth keeping, and then text, until it is within its bounds.
  void trim();

  // Removes those whose count is 0.
  void sweep();

  std::uint32_t next_number() const { return next_number_; }

  void fields(auto& field) {
    field(1, all);
    field(2, next_number_);
    field(3, unwidened_);
    field(4, futile_rounds_);
  }

  std::vector<KnownKind> all;

 private:
  std::uint32_t next_number_ = 1;
  std::uint32_t unwidened_ = 0;
  std::uint32_t futile_rounds_ = 0;  // Times in a row that widening merged nothing.
  std::uint32_t untrimmed_ = 0;
};

}  // namespace sumbucket
