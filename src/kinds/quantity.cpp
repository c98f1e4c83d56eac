#include "kinds/quantity.h"

#include <algorithm>

#include "kinds/characters.h"

namespace sumbucket {
namespace {

constexpr std::size_t kUnitBytesMax = 14;
// More make an id or an address, such as 192.168.100.200.
constexpr std::size_t kWholeDigitsMax = 11;

std::optional<double> read_number(std::string_view text, char point) {
  const std::string_view whole = text.substr(0, text.find(point));
  double number = 0;
  std::size_t digits = 0;
  std::size_t group_start = 0;
  for (std::size_t at = 0; at <= whole.size();) {
    if (at < whole.size() && is_digit(whole[at])) {
      number = number * 10 + (whole[at++] - '0');
      ++digits;
      continue;
    }
    const std::size_t group = digits - group_start;
    if (group_start > 0 ? group != 3 : at < whole.size() && (group > 3 || number == 0))
      return std::nullopt;
    group_start = digits;
    at += character_at(whole, at).size_bytes;
  }
  if (digits > kWholeDigitsMax) return std::nullopt;
  double scale = 1;
  for (const char byte : text.substr(std::min(text.size(), whole.size() + 1))) {
    if (!is_digit(byte)) return std::nullopt;
    number += (scale /= 10) * (byte - '0');
  }
  return number;
}

}  // namespace

std::optional<Quantity> read_quantity(std::string_view text) {
  Quantity quantity;
  bool is_negative = false;
  while (!text.empty() && !is_digit(text[0])) {
    const Character one = character_at(text, 0);
    if (is_currency(one.code)) {
      quantity.currency = text.substr(0, one.size_bytes);
    } else if (one.code != '-' && one.code != '+') {
      return std::nullopt;
    }
    is_negative |= one.code == '-';
    text.remove_prefix(one.size_bytes);
  }
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const Character one = character_at(text, at);
    if (one.code != '.' && one.code != ',' && one.sort != Character::kBlank && !is_digit(text[at]))
      break;
    if (is_digit(text[at])) end = at + 1;
    at += one.size_bytes;
  }
  quantity.unit = text.substr(end);
  if (end == 0 || quantity.unit.size() > kUnitBytesMax ||
      std::ranges::any_of(quantity.unit, is_digit))
    return std::nullopt;
  const std::string_view number = text.substr(0, end);
  quantity.has_separator = !std::ranges::all_of(number, is_digit);
  quantity.readings = {read_number(number, '.'), read_number(number, ',')};
  for (std::optional<double>& reading : quantity.readings) {
    if (reading && is_negative) reading = -*reading;
  }
  return quantity;
}

}  // namespace sumbucket
