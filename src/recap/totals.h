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

  void fields(auto& field) {
    field(1, "type", type);
    field(2, "count", count);
  }
};

// Finds the most frequent types in bounded memory (Misra and Gries, 1982). The counts are low by at
// most the number of events over kTracked.
struct CommonTypes {
  static constexpr std::size_t kTracked = 400;

  std::vector<TypeTotal> types;  // In order of appearance.

  void add(std::string_view type);

  void fields(auto& field) { field(1, types); }
};

// Exact counts for kMaxTypes types: those with room made for them, then the first seen. Other types
// and untyped events are `other`.
class Totals {
 public:
  static constexpr std::size_t kMaxTypes = 100;

  void add(std::string_view type);
  void make_room_for(const CommonTypes& common);
  // Removes the types that match, and returns how many events they had.
  std::uint64_t remove(std::string_view pattern);

  // Largest first, then in order of appearance.
  std::vector<TypeTotal> ranked() const;
  std::uint64_t other() const { return other_; }

  void fields(auto& field) {
    field(1, types_);
    field(2, other_);
  }

 private:
  std::vector<TypeTotal> types_;
  std::uint64_t other_ = 0;
};

}  // namespace sumbucket
