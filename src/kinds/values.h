#pragma once

#include <cstddef>
#include <string_view>

// What is plainly a value, with no other title to compare it with.
namespace sumbucket {

// `traits` are the ByteTraits of the word's bytes.
bool is_value_word(std::string_view text, std::size_t begin_byte, std::size_t end_byte,
                   unsigned traits, bool follows_number);
bool is_unit_word(std::string_view word);
bool is_calendar_word(std::string_view word);
// A Chinese or Japanese unit of time.
bool is_time_ideograph(char32_t code);
std::size_t end_of_path(std::string_view text, std::size_t at_byte);
// The end of the absolute path or the quoted name that starts here; 0 if none does.
std::size_t end_of_enclosed_value(std::string_view text, std::size_t at_byte);

}  // namespace sumbucket
