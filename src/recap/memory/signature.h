#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kinds/shape.h"

namespace sumbucket {

// A pattern with an 18-bit hash in place of each word. It recognises a title, and has no text.
class KindSignature {
 public:
  // Gives a title's words the hashes that signatures have. Pass only such shapes below.
  static Shape blurred(Shape shape);
  // A Bloom filter of its words.
  static std::uint64_t bits_of(ShapeTokens tokens);

  KindSignature() = default;
  explicit KindSignature(ShapeTokens tokens);

  bool operator==(const KindSignature&) const = default;
  // A quick test that rules out most titles.
  bool may_fit(std::uint64_t title_bits) const { return (bits_ & ~title_bits) == 0; }
  bool is_exactly(ShapeTokens title) const;
  Shape shape() const;
  // Its pattern, in the words of a title that fits.
  std::string pattern_in(std::string_view text, ShapeTokens title) const;
  std::size_t size() const { return codes_.size(); }

  void fields(auto& field) {
    field(1, codes_);
    field.require(restore());
  }

 private:
  bool restore();

  std::vector<std::uint32_t> codes_;
  std::uint64_t bits_ = 0;
};

}  // namespace sumbucket
