#include "recap/memory/signature.h"

#include <algorithm>

namespace sumbucket {
namespace {

// A code is stored, in three bytes: a word's hash, and below it one of these. A wildcard's code is
// its role.
constexpr std::uint32_t kWordCode = 4;
constexpr std::uint32_t kLetterCode = 5;
constexpr std::uint32_t kSyllableCode = 6;
constexpr unsigned kSortBits = 3;

std::uint64_t bit_of(std::uint32_t code) {
  return code < kWordCode ? 0 : std::uint64_t{1} << (code >> kSortBits & 63);
}

ShapeToken token_of(std::uint32_t code) {
  using Role = ShapeToken::Role;
  const std::uint32_t sort = code % (1U << kSortBits);
  if (sort < kWordCode) return ShapeToken::wildcard(static_cast<Role>(sort), 0, 0);
  if (sort == kWordCode) return {code, 0, 0, Role::kWord, ShapeToken::kWordWeight};
  return {code, 0, 0, Role::kLetter, static_cast<std::uint8_t>(sort - kWordCode)};
}

}  // namespace

Shape KindSignature::blurred(Shape shape) {
  for (ShapeToken& token : std::span(shape.room).first(shape.size)) {
    if (!token.is_fixed()) continue;
    const std::uint32_t letter = token.weight == 1 ? kLetterCode : kSyllableCode;
    token.hash = (token.hash * 0x9e3779b1U) >> 14 << kSortBits |
                 (token.role == ShapeToken::Role::kWord ? kWordCode : letter);
  }
  return shape;
}

std::uint64_t KindSignature::bits_of(ShapeTokens tokens) {
  std::uint64_t bits = 0;
  for (const ShapeToken& token : tokens) bits |= bit_of(token.hash);
  return bits;
}

KindSignature::KindSignature(ShapeTokens tokens) : bits_(bits_of(tokens)) {
  for (const ShapeToken& token : tokens) codes_.push_back(token.hash);
}

bool KindSignature::is_exactly(ShapeTokens title) const {
  return std::ranges::equal(codes_, title, {}, {}, &ShapeToken::hash);
}

Shape KindSignature::shape() const {
  Shape shape;
  for (const std::uint32_t code : codes_) shape.room[shape.size++] = token_of(code);
  return shape;
}

std::string KindSignature::pattern_in(std::string_view text, ShapeTokens title) const {
  if (is_exactly(title)) return write_pattern(text, title);
  Shape own = shape();
  const Alignment starts = align(own.tokens(), title);
  std::uint16_t end_byte = 0;
  for (std::size_t i = 0; i < own.size; ++i) {
    const std::size_t end = i + 1 < own.size ? starts[i + 1] : title.size();
    const bool has_text = starts[i] < end;
    own.room[i].begin_byte = has_text ? title[starts[i]].begin_byte : end_byte;
    own.room[i].end_byte = end_byte = has_text ? title[end - 1].end_byte : end_byte;
  }
  return write_pattern(text, own.tokens());
}

bool KindSignature::restore() {
  for (const std::uint32_t code : codes_) bits_ |= bit_of(code);
  return codes_.size() <= Shape::kTokensMax;
}

}  // namespace sumbucket
