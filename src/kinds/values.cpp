#include "kinds/values.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>

#include "base/text.h"
#include "kinds/characters.h"

namespace sumbucket {
namespace {

// Words of ASCII letters, in any case. Every word of every title is looked up.
class ValueWords {
 public:
  static constexpr std::size_t kLettersMax = 12;

  constexpr explicit ValueWords(std::string_view spaced_words) {
    for (std::size_t at = 0; at < spaced_words.size();) {
      const std::size_t end = std::min(spaced_words.find(' ', at), spaced_words.size());
      const std::uint64_t packed = pack(spaced_words.substr(at, end - at));
      slots_[slot_of(packed)] = packed;
      at = end + 1;
    }
  }

  bool has(std::string_view word) const {
    return word.size() <= kLettersMax && slots_[slot_of(pack(word))] != 0;
  }

 private:
  static constexpr std::uint64_t pack(std::string_view word) {
    std::uint64_t packed = 0;
    for (const char letter : word) packed = packed << 5 | static_cast<std::uint64_t>(letter & 31);
    return packed;
  }

  constexpr std::size_t slot_of(std::uint64_t packed) const {
    auto slot = static_cast<std::size_t>(packed * 0x9e3779b97f4a7c15U >> 57);
    while (slots_[slot] != 0 && slots_[slot] != packed) slot = (slot + 1) % slots_.size();
    return slot;
  }

  std::array<std::uint64_t, 128> slots_{};
};

constexpr ValueWords kCalendarWords(
    "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday "
    "jan feb mar apr may jun jul aug sep oct nov dec january february march april june july "
    "august september october november december");
constexpr ValueWords kUnitWords(
    "b kb mb gb tb kib mib gib tib byte bytes ns us ms s sec secs second seconds millisecond "
    "milliseconds min mins minute minutes h hour hours day days week weeks am pm utc gmt");

bool is_of_letters(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char byte) {
    return kByteTraits[static_cast<unsigned char>(byte)] == kLetterByte;
  });
}

bool is_hex_digit(char byte) {
  return is_digit(byte) || (to_lower(byte) >= 'a' && to_lower(byte) <= 'f');
}

// Hexadecimal that happens to have no digit: long, or a group of a MAC or IPv6 address.
bool is_hex_word(std::string_view text, std::size_t begin_byte, std::size_t end_byte) {
  const std::string_view word = text.substr(begin_byte, end_byte - begin_byte);
  if (!std::ranges::all_of(word, is_hex_digit)) return false;
  if (word.size() != 2 && word.size() != 4) return word.size() >= 6;
  return (begin_byte >= 2 && text[begin_byte - 1] == ':' && is_hex_digit(text[begin_byte - 2])) ||
         (end_byte + 1 < text.size() && text[end_byte] == ':' && is_hex_digit(text[end_byte + 1]));
}

}  // namespace

bool is_value_word(std::string_view text, std::size_t begin_byte, std::size_t end_byte,
                   unsigned traits, bool follows_number) {
  if (traits != kLetterByte) return (traits & (kDigitByte | kAddressByte)) != 0;
  const std::string_view word = text.substr(begin_byte, end_byte - begin_byte);
  return is_hex_word(text, begin_byte, end_byte) || (follows_number && kUnitWords.has(word)) ||
         (word[0] <= 'Z' && kCalendarWords.has(word));
}

bool is_unit_word(std::string_view word) { return is_of_letters(word) && kUnitWords.has(word); }

bool is_calendar_word(std::string_view word) {
  return is_of_letters(word) && is_ascii_capital(word[0]) && kCalendarWords.has(word);
}

bool is_time_ideograph(char32_t code) {
  return std::u32string_view(U"年月日時时分秒").find(code) != std::u32string_view::npos;
}

std::size_t end_of_path(std::string_view text, std::size_t at_byte) {
  for (;; ++at_byte) {
    const Character one = character_at(text, at_byte);
    if (one.sort == Character::kBlank || one.size_bytes > 2) return at_byte;
    if (one.sort == Character::kPunctuation &&
        std::string_view("\"',;()[]{}<>").find(text[at_byte]) != std::string_view::npos) {
      return at_byte;
    }
    at_byte += one.size_bytes - 1U;
  }
}

std::size_t end_of_enclosed_value(std::string_view text, std::size_t at_byte) {
  if (text[at_byte] == '/') {
    const bool is_path = character_at(text, at_byte + 1).sort == Character::kSpaced;
    return is_path ? end_of_path(text, at_byte) : 0;
  }
  if (kByteTraits[static_cast<unsigned char>(text[at_byte])] != kWideByte) return 0;
  // Not ASCII quotes: machines put the message itself in those.
  for (const std::string_view quotes : {"“”", "„“", "「」", "『』", "《》", "«»"}) {
    const std::size_t half = quotes.size() / 2;
    if (!text.substr(at_byte).starts_with(quotes.substr(0, half))) continue;
    const std::size_t close = text.find(quotes.substr(half), at_byte + half);
    return close == std::string_view::npos ? 0 : close + half;
  }
  return 0;
}

}  // namespace sumbucket
