#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sumbucket {

struct TypeTotal {
  std::string type;
  std::uint64_t count = 0;
};

// Exact counts for the first kMaxTypes types seen. Later types and untyped events are `other`.
class Totals {
 public:
  static constexpr std::size_t kMaxTypes = 100;

  void add(std::string_view type);
  // The event must have been added.
  void remove(std::string_view type);

  // Largest first, then in order of appearance, without types that fell to zero.
  std::vector<TypeTotal> ranked() const;
  std::uint64_t other() const { return other_; }

  template <class Archive>
  friend void fields(Archive& archive, Totals& totals) {
    archive(totals.types_, totals.other_);
  }

 private:
  TypeTotal* find(std::string_view type);

  // An entry stays at zero, so that no type is ever split between its entry and `other_`.
  std::vector<TypeTotal> types_;
  std::uint64_t other_ = 0;
};

template <class Archive>
void fields(Archive& archive, TypeTotal& total) {
  archive(total.type, total.count);
}

}  // namespace sumbucket
