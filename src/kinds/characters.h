#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

// As much of Unicode as splitting a title needs, by block. Full tables would outweigh the miner.
namespace sumbucket {

enum ByteTrait : std::uint8_t {
  kLetterByte = 1,
  kDigitByte = 2,
  kJoinerByte = 4,   // Part of a word only inside it.
  kAddressByte = 8,  // A joiner of paths, dotted names and mail addresses.
  kWideByte = 16,    // Not ASCII.
};

inline constexpr std::array<std::uint8_t, 256> kByteTraits = [] {
  std::array<std::uint8_t, 256> traits{};
  for (std::size_t i = 'a'; i <= 'z'; ++i) traits[i] = traits[i - 'a' + 'A'] = kLetterByte;
  for (std::size_t i = '0'; i <= '9'; ++i) traits[i] = kDigitByte;
  for (std::size_t i = 128; i < 256; ++i) traits[i] = kWideByte;
  traits['_'] = traits['-'] = traits['\''] = kJoinerByte;
  traits['.'] = traits['/'] = traits['\\'] = traits['@'] = kJoinerByte | kAddressByte;
  return traits;
}();

struct Character {
  enum Sort : std::uint8_t {
    kBlank,        // Also controls, invalid bytes and the end of the text.
    kPunctuation,  // Also symbols and emoji.
    kSpaced,       // A letter or digit of a script that puts spaces between words.
    kUnspaced,     // Also Korean, which joins particles to names.
  };
  char32_t code;
  std::uint8_t size_bytes;
  Sort sort;
};

Character wide_character_at(std::string_view text, std::size_t at_byte);

inline Character character_at(std::string_view text, std::size_t at_byte) {
  const auto byte = static_cast<unsigned char>(at_byte < text.size() ? text[at_byte] : '\0');
  if (byte >= 128) return wide_character_at(text, at_byte);
  if ((kByteTraits[byte] & (kLetterByte | kDigitByte)) != 0) return {byte, 1, Character::kSpaced};
  return {byte, 1, byte <= ' ' || byte == 127 ? Character::kBlank : Character::kPunctuation};
}

constexpr bool is_code_in(char32_t code, char32_t first, char32_t last) {
  return code >= first && code <= last;
}

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_ascii_capital(char byte) { return byte >= 'A' && byte <= 'Z'; }

constexpr bool is_currency(char32_t code) {
  return code == '$' || is_code_in(code, 0xa2, 0xa5) || is_code_in(code, 0x20a0, 0x20c0) ||
         is_code_in(code, 0xffe0, 0xffe6);
}

// Arrows, shapes, dingbats and emoji.
constexpr bool is_mark(char32_t code) {
  return is_code_in(code, 0x2190, 0x2bff) || is_code_in(code, 0x1f000, 0x1faff);
}
constexpr bool is_mark_joiner(char32_t code) { return code == 0x200d || code == 0xfe0f; }

// Latin, Greek and Cyrillic.
constexpr bool is_capital(char32_t code) {
  if (code < 0xc0) return is_code_in(code, 'A', 'Z');
  if (is_code_in(code, 0x100, 0x17e)) {
    return (code % 2 == 1) == (is_code_in(code, 0x138, 0x149) || code > 0x178);
  }
  return code <= 0xde || is_code_in(code, 0x386, 0x3ab) || is_code_in(code, 0x400, 0x42f);
}

// Ideographs and Hangul: there are thousands, so one says more than a letter does.
constexpr bool is_syllable(char32_t code) {
  return is_code_in(code, 0x3400, 0xd7ff) || is_code_in(code, 0x20000, 0x3ffff);
}

// Thai vowel and tone marks, of three bytes each.
constexpr bool is_combining(char32_t code) {
  return is_code_in(code, 0xe30, 0xe3a) || is_code_in(code, 0xe47, 0xe4e);
}

// Arabic, Persian, Indic, Thai, Lao and full-width.
constexpr bool is_wide_digit(char32_t code) {
  return is_code_in(code, 0x660, 0x669) || is_code_in(code, 0x6f0, 0x6f9) ||
         (is_code_in(code, 0x900, 0xdff) && is_code_in(code % 128, 0x66, 0x6f)) ||
         (is_code_in(code, 0xe00, 0xeff) && is_code_in(code % 128, 0x50, 0x59)) ||
         is_code_in(code, 0xff10, 0xff19);
}

}  // namespace sumbucket
