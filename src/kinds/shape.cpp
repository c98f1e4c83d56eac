#include "kinds/shape.h"

#include <algorithm>
#include <bit>

#include "kinds/characters.h"
#include "kinds/values.h"

namespace sumbucket {
namespace {

constexpr std::size_t kScannedBytesMax = 1024;
// Of fixed text, so that the cut does not move with the length of values. It leaves a pattern room
// for gaps, which may be longer than the words that they replace.
constexpr std::size_t kShapeBytesMax = 200;
constexpr std::string_view kGapMark = "…";

// It ends between words where it can: half a value may look like a word.
std::string_view scanned_part_of(std::string_view title) {
  if (title.size() <= kScannedBytesMax) return title;
  const std::size_t space = title.rfind(' ', kScannedBytesMax);
  const bool is_near = space != std::string_view::npos && space > kScannedBytesMax / 2;
  return title.substr(0, is_near ? space : kScannedBytesMax);
}

class ShapeScanner {
 public:
  using Role = ShapeToken::Role;

  ShapeScanner(const Titled& titled, bool is_pattern, Shape& shape)
      : titled_(titled),
        text_(scanned_part_of(titled.title)),
        is_pattern_(is_pattern),
        shape_(shape) {}

  void scan() {
    while (at_ < text_.size() && !is_cut_) {
      if (text_[at_] == ' ') {
        ++at_;
      } else if (take_name(titled_.actor)) {
        shape_.has_actor = true;
      } else if (!take_name(titled_.group)) {
        take_token();
      }
    }
    // After a few words and one huge value, a gap would let in titles that have nothing to do with
    // it.
    if (!is_pattern_ && (is_cut_ || text_.size() < titled_.title.size()) &&
        weight_of(shape_.tokens()) >= 3 * kTellingWeight) {
      const std::uint16_t end = shape_.room[shape_.size - 1].end_byte;
      shape_.room[shape_.size++] = ShapeToken::wildcard(Role::kGap, end, end);
    }
  }

 private:
  bool take_name(std::string_view name) {
    if (name.empty() || name[0] != text_[at_] || !text_.substr(at_).starts_with(name)) return false;
    const std::size_t end = at_ + name.size();
    // "Ann" is not in "Annual".
    if (character_at(text_, end).sort == Character::kSpaced &&
        character_at(text_, at_).sort != Character::kUnspaced) {
      return false;
    }
    take_wildcard(Role::kSlot, end);
    name_end_byte_ = end;
    return true;
  }

  void take_token() {
    const Character first = character_at(text_, at_);
    const std::size_t next = at_ + first.size_bytes;
    if (first.sort == Character::kSpaced) {
      take_word(first);
    } else if (first.sort == Character::kUnspaced && !is_combining(first.code)) {
      take_letter(first);
    } else if (is_pattern_ && (first.code == '*' || first.code == U'…')) {
      take_wildcard(first.code == '*' ? Role::kSlot : Role::kGap, next);
    } else if (const std::size_t end = is_pattern_ ? 0 : end_of_enclosed_value(text_, at_)) {
      shape_.has_identifier |= first.code == '/';
      take_wildcard(Role::kSlot, end);
    } else {
      at_ = next;
    }
  }

  void take_letter(Character letter) {
    std::size_t end = at_ + letter.size_bytes;
    while (is_combining(character_at(text_, end).code)) end += 3;
    if (!is_pattern_ && follows_number() && is_time_ideograph(letter.code)) {
      take_wildcard(Role::kSlot, end);
    } else {
      take_fixed(Role::kLetter, end, is_syllable(letter.code) ? 2 : 1, false);
    }
  }

  void take_word(Character first) {
    std::size_t end = at_;
    unsigned traits = 0;
    unsigned joiner_traits = 0;  // These count only if more of the word follows.
    for (std::size_t i = at_; i < text_.size();) {
      const unsigned trait = kByteTraits[static_cast<unsigned char>(text_[i])];
      if ((trait & kJoinerByte) != 0) {
        // "Waiting...done" is two words.
        if (text_[i] == '.' && text_[i - 1] == '.') break;
        joiner_traits |= trait;
        ++i;
        continue;
      }
      if (trait == 0) break;
      if (trait == kWideByte) {
        const Character wide = character_at(text_, i);
        if (wide.sort != Character::kSpaced) break;
        traits |= is_wide_digit(wide.code) ? kDigitByte : kLetterByte;
        i += wide.size_bytes - 1U;
      }
      traits |= trait | joiner_traits;
      end = ++i;
    }
    if (!is_pattern_ && text_.substr(end).starts_with("://")) {
      take_wildcard(Role::kSlot, end_of_path(text_, end));
    } else if (!is_pattern_ && is_value_word(text_, at_, end, traits, follows_number())) {
      shape_.has_identifier |= (traits & kDigitByte) != 0 && (traits & kJoinerByte) != 0;
      take_wildcard(Role::kSlot, end);
    } else {
      take_fixed(Role::kWord, end, ShapeToken::kWordWeight, is_capital(first.code));
    }
  }

  void take_fixed(Role role, std::size_t end, std::uint8_t weight, bool starts_with_capital) {
    const std::string_view word = text_.substr(at_, end - at_);
    std::uint32_t hash = 2166136261U;  // FNV-1a: on words this short, faster than `hash_of`.
    for (const char byte : word) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    const bool is_past = word.size() > 4 && word.ends_with("ed");
    push({.hash = hash | 4U,  // Never a wildcard's.
          .begin_byte = static_cast<std::uint16_t>(at_),
          .end_byte = static_cast<std::uint16_t>(end),
          .role = role,
          .weight = weight,
          .is_capitalised = starts_with_capital,
          .is_participle = is_past || (word.size() > 4 && word.ends_with("ing")),
          .is_past = is_past},
         word.size() + (role == Role::kWord ? 1 : 0));
  }

  void take_wildcard(Role role, std::size_t end) {
    const auto end_byte = static_cast<std::uint16_t>(end);
    if (!is_pattern_ && follows_slot()) {
      shape_.room[shape_.size - 1].end_byte = end_byte;
      at_ = end;
    } else {
      push(ShapeToken::wildcard(role, static_cast<std::uint16_t>(at_), end_byte), 2);
    }
  }

  void push(const ShapeToken& token, std::size_t cost_bytes) {
    used_bytes_ += cost_bytes;
    // A title keeps a place for the gap that marks its cut.
    is_cut_ = is_pattern_ ? shape_.size == Shape::kTokensMax
                          : shape_.size == Shape::kTokensMax - 1 || used_bytes_ > kShapeBytesMax;
    if (!is_cut_) shape_.room[shape_.size++] = token;
    at_ = token.end_byte;
  }

  bool follows_slot() const {
    return shape_.size > 0 && shape_.room[shape_.size - 1].role == Role::kSlot;
  }

  // Or a unit, as in "2 MB/s" and "5 pm UTC". A name takes no unit.
  bool follows_number() const {
    return follows_slot() && shape_.room[shape_.size - 1].end_byte != name_end_byte_;
  }

  const Titled& titled_;
  std::string_view text_;
  bool is_pattern_;
  Shape& shape_;
  std::size_t at_ = 0;
  std::size_t used_bytes_ = 0;
  std::size_t name_end_byte_ = 0;
  bool is_cut_ = false;
};

// Copies what stands between tokens. Brackets stay paired although slots swallow some of them.
class PatternText {
 public:
  void add_punctuation(std::string_view between) {
    for (std::size_t i = 0; i < between.size();) {
      const Character one = character_at(between, i);
      const bool is_stray = is_closer(one.code) && open_brackets_ == 0;
      if (one.sort != Character::kPunctuation || one.code == '*' || one.code == U'…') {
        add_space();
      } else if (is_stray) {
        if (!text.ends_with('*')) add_space();
      } else {
        open_brackets_ += is_opener(one.code) ? 1 : is_closer(one.code) ? -1 : 0;
        text += between.substr(i, one.size_bytes);
      }
      i += one.size_bytes;
    }
  }

  void add_closers(std::string_view swallowed) {
    int inner_brackets = 0;
    for (const char byte : swallowed) {
      const auto code = static_cast<unsigned char>(byte);
      if (is_opener(code)) ++inner_brackets;
      if (!is_closer(code)) continue;
      if (inner_brackets > 0) {
        --inner_brackets;
      } else if (open_brackets_ > 0) {
        --open_brackets_;
        text += byte;
      }
    }
  }

  void add_space() {
    if (!text.empty() && text.back() != ' ') text += ' ';
  }

  std::string text;

 private:
  static bool is_opener(char32_t code) { return code == '(' || code == '[' || code == '{'; }
  static bool is_closer(char32_t code) { return code == ')' || code == ']' || code == '}'; }

  int open_brackets_ = 0;
};

std::string pattern_text(std::string_view source, ShapeTokens tokens, bool has_punctuation) {
  using Role = ShapeToken::Role;
  PatternText out;
  std::size_t at = 0;
  Role before = Role::kLetter;
  for (const ShapeToken& token : tokens) {
    const std::string_view own = source.substr(token.begin_byte, token.end_byte - token.begin_byte);
    const bool is_apart = token.role != Role::kLetter && before != Role::kLetter;
    if (has_punctuation) out.add_punctuation(source.substr(at, token.begin_byte - at));
    if (is_apart && (!has_punctuation || (at == token.begin_byte && !token.is_fixed()) ||
                     (at == token.begin_byte && before == Role::kGap))) {
      out.add_space();
    }
    out.text += token.is_fixed() ? own : token.role == Role::kSlot ? "*" : kGapMark;
    if (has_punctuation && !token.is_fixed()) out.add_closers(own);
    at = token.end_byte;
    before = token.role;
  }
  if (has_punctuation && before != Role::kGap) out.add_punctuation(source.substr(at, 8));
  if (out.text.ends_with(' ')) out.text.pop_back();
  return std::move(out.text);
}

// Bit i of entry n: the pattern's first n tokens can account for the title's first i.
using Reach = std::array<std::uint64_t, Shape::kTokensMax + 1>;

bool walk(ShapeTokens pattern, ShapeTokens title, Reach& reach) {
  using Role = ShapeToken::Role;
  // "Error *" must not take "Error unrecoverable".
  const bool slots_take_words = weight_of(pattern) >= kTellingWeight || has_gap(pattern);
  std::uint64_t reached = 1;
  bool follows_slot = false;
  for (std::size_t token = 0; token < pattern.size(); ++token) {
    const ShapeToken& wanted = pattern[token];
    reach[token] = reached;
    const bool is_slot = wanted.role == Role::kSlot;
    // Neighbouring values are one token, so a run of slots may meet fewer.
    std::uint64_t next = is_slot && follows_slot ? reached : 0;
    if (wanted.role == Role::kGap) {
      next = ~std::uint64_t{0} << std::countr_zero(reached);
    } else {
      for (std::uint64_t rest = reached; rest != 0; rest &= rest - 1) {
        const auto i = static_cast<std::size_t>(std::countr_zero(rest));
        if (i >= title.size()) break;
        if (title[i].hash == wanted.hash ||
            (is_slot && slots_take_words && title[i].role == Role::kWord)) {
          next |= std::uint64_t{2} << i;
        }
      }
    }
    if (next == 0) return false;
    reached = next;
    follows_slot = is_slot;
  }
  return (reached >> title.size() & 1) != 0;
}

}  // namespace

Shape shape_of_title(const Titled& titled) {
  Shape shape;
  ShapeScanner(titled, false, shape).scan();
  return shape;
}

Shape shape_of_pattern(std::string_view pattern) {
  Shape shape;
  const Titled titled{.title = pattern};
  ShapeScanner(titled, true, shape).scan();
  return shape;
}

std::string write_pattern(std::string_view source, ShapeTokens tokens) {
  std::string text = pattern_text(source, tokens, true);
  if (text.size() > kPatternBytesMax) text = pattern_text(source, tokens, false);
  return text;
}

std::uint32_t weight_of(ShapeTokens tokens) {
  std::uint32_t weight = 0;
  for (const ShapeToken& token : tokens) weight += token.weight;
  return weight;
}

bool has_gap(ShapeTokens tokens) {
  return std::ranges::any_of(
      tokens, [](const ShapeToken& token) { return token.role == ShapeToken::Role::kGap; });
}

bool fits_shape(ShapeTokens pattern, ShapeTokens title) {
  Reach reach;
  return walk(pattern, title, reach);
}

Alignment align(ShapeTokens pattern, ShapeTokens title) {
  Alignment starts{};
  Reach reach;
  if (!walk(pattern, title, reach)) return starts;
  std::size_t at = title.size();
  for (std::size_t token = pattern.size(); token > 0; --token) {
    starts[token] = static_cast<std::uint8_t>(at);
    const ShapeToken& wanted = pattern[token - 1];
    const std::uint64_t before = reach[token - 1];
    // A gap takes all that it can, so that the earlier of two verbs is the pattern's.
    if (wanted.role == ShapeToken::Role::kGap) {
      at = static_cast<std::size_t>(std::countr_zero(before));
    } else if (at > 0 && (before >> (at - 1) & 1) != 0) {
      --at;
    }
  }
  return starts;
}

}  // namespace sumbucket
