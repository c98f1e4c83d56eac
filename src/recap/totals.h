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
  // Returns how many there were.
  std::uint64_t remove(std::string_view type);

  // Largest first, then in order of appearance.
  std::vector<TypeTotal> ranked() const;
  std::uint64_t other() const { return other_; }

  template <class Archive>
  friend void fields(Archive& archive, Totals& totals) {
    archive(totals.types_, totals.other_);
  }

 private:
  std::vector<TypeTotal> types_;
  std::uint64_t other_ = 0;
};

template <class Archive>
void fields(Archive& archive, TypeTotal& total) {
  archive(total.type, total.count);
}

}  // namespace sumbucket
