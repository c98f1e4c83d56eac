#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// A title or a pattern as a list of tokens. Punctuation is kept for readers and never compared.
namespace sumbucket {

// UTF-8; any part may be empty. `actor` and `group`, where they occur in the title, are values.
struct Titled {
  std::string_view type, title, actor, group;
  bool is_severe = false;
  std::string_view body;
};

struct ShapeToken {
  enum class Role : std::uint8_t {
    kWord,
    kLetter,  // Of a script without spaces.
    kSlot,    // `*`: a run of values. In a pattern it also stands for one word.
    kGap,     // `…`: anything, or nothing.
  };
  static constexpr std::uint8_t kWordWeight = 4;

  static ShapeToken wildcard(Role role, std::uint16_t begin_byte, std::uint16_t end_byte) {
    return {static_cast<std::uint32_t>(role), begin_byte, end_byte, role};
  }
  bool is_fixed() const { return role <= Role::kLetter; }

  std::uint32_t hash;  // Equal for equal tokens. Never stored.
  std::uint16_t begin_byte;
  std::uint16_t end_byte;
  Role role;
  std::uint8_t weight;  // How much it says: kWordWeight, less for a letter, 0 for a wildcard.
  bool is_capitalised;
  bool is_participle;  // Ends as "failed" or "stopping" do.
  bool is_past;        // Ends as "failed" does.
};

using ShapeTokens = std::span<const ShapeToken>;

struct Shape {
  // Matching keeps one bit for each place between tokens.
  static constexpr std::size_t kTokensMax = 63;

  ShapeTokens tokens() const { return {room.data(), size}; }

  std::array<ShapeToken, kTokensMax> room;
  std::size_t size = 0;
  bool has_actor = false;
  bool has_identifier = false;  // A value such as "db-3" or a path, which prose seldom has.
};

constexpr std::size_t kPatternBytesMax = 300;
// Two words. A pattern that says less is too easily met by chance.
constexpr std::uint32_t kTellingWeight = 2 * ShapeToken::kWordWeight;

Shape shape_of_title(const Titled& titled);
Shape shape_of_pattern(std::string_view pattern);
// The pattern of `tokens`, which point into `source`. `shape_of_pattern` gives them back.
std::string write_pattern(std::string_view source, ShapeTokens tokens);

std::uint32_t weight_of(ShapeTokens tokens);
bool has_gap(ShapeTokens tokens);
// `title` may itself be a pattern: then every title that fits it fits `pattern` too.
bool fits_shape(ShapeTokens pattern, ShapeTokens title);
// For each token of a pattern, and for its end, the token at which it starts in a title that fits.
using Alignment = std::array<std::uint8_t, Shape::kTokensMax + 1>;
Alignment align(ShapeTokens pattern, ShapeTokens title);

constexpr std::uint64_t extend_hash(std::uint64_t hash, std::uint64_t part) {
  const std::uint64_t product = (hash + part + 1) * 0x9e3779b97f4a7c15U;
  return product ^ product >> 29;
}

}  // namespace sumbucket
