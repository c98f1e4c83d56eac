#include "kinds/places.h"

#include <algorithm>

#include "kinds/characters.h"
#include "kinds/values.h"

namespace sumbucket {
namespace {

using Form = PlacedValue::Form;

constexpr Place kMarksMax = 4;

bool is_alphanumeric(Character one) { return one.sort >= Character::kSpaced; }

std::size_t start_before(std::string_view text, std::size_t at_byte) {
  do --at_byte;
  while (at_byte > 0 && (text[at_byte] & 0xC0) == 0x80);
  return at_byte;
}

// Trims the characters that pass `is_outside` from both ends.
std::string_view trimmed(std::string_view text, bool (*is_outside)(Character)) {
  while (!text.empty() && is_outside(character_at(text, 0)))
    text.remove_prefix(character_at(text, 0).size_bytes);
  while (!text.empty() && is_outside(character_at(text, start_before(text, text.size()))))
    text = text.substr(0, start_before(text, text.size()));
  return text;
}

// Quotes and brackets stay.
bool is_outside_phrase(Character one) {
  return one.sort == Character::kBlank || is_mark(one.code) || is_mark_joiner(one.code) ||
         std::u32string_view(U":;,.-=|–—：、。").find(one.code) != std::u32string_view::npos;
}

bool is_outside_value(Character one) {
  return !is_alphanumeric(one) && !is_currency(one.code) &&
         std::u32string_view(U"%/-+").find(one.code) == std::u32string_view::npos;
}

// A slot's own text, with the sign and currency before it, and the percent or currency after it.
std::string_view with_symbols(std::string_view title, const ShapeToken& slot) {
  std::size_t begin = slot.begin_byte;
  while (begin > 0) {
    const std::size_t before = start_before(title, begin);
    const char32_t code = character_at(title, before).code;
    const bool is_sign = (code == '-' || code == '+') &&
                         (before == 0 || title[before - 1] == ' ' || title[before - 1] == '=');
    if (!is_sign && !is_currency(code)) break;
    begin = before;
  }
  std::size_t end = slot.end_byte;
  const Character next = character_at(title, end);
  const std::size_t symbol_byte = next.sort == Character::kBlank ? end + next.size_bytes : end;
  const Character symbol = character_at(title, symbol_byte);
  if (symbol.code == '%' || is_currency(symbol.code)) end = symbol_byte + symbol.size_bytes;
  return title.substr(begin, end - begin);
}

// Whether `rest`, after a number and a space, is more of it: "ms", "€", or "234,50" after "1".
bool continues_number(std::string_view rest) {
  const std::string_view word = rest.substr(0, rest.find(' '));
  const Character first = character_at(word, 0);
  if (word.size() > 4 && word[3] == ',' && is_digit(word[4]))
    return std::ranges::all_of(word.substr(0, 3), is_digit);
  const std::string_view unit = word.substr(0, word.find_first_of("/,;)"));
  return std::ranges::none_of(word, is_digit) &&
         (first.code == '%' || is_currency(first.code) || is_unit_word(unit));
}

std::size_t end_of_value(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte > ';' && byte != '|') continue;
    const bool follows_digit = at > 0 && is_digit(text[at - 1]);
    if (byte == ','   ? !follows_digit || at + 1 == text.size() || !is_digit(text[at + 1])
        : byte == ' ' ? !follows_digit || !continues_number(text.substr(at + 1))
                      : byte == ';' || byte == '|' || byte == '(')
      return at;
  }
  return text.size();
}

// Such as "Fri", "07:05:00" or "2026-03-12".
bool starts_time(std::string_view value) {
  const auto has_at = [&](std::size_t at, char mark) {
    return value.size() > at + 4 && value[at] == mark && value[at + 3] == mark &&
           is_digit(value[0]) && is_digit(value[at + 1]);
  };
  return has_at(2, ':') || has_at(4, '-') || is_calendar_word(value);
}

}  // namespace

Places::Places(ShapeTokens pattern, const Titled& titled, const Shape& shape) : titled_(titled) {
  const std::string_view title = titled.title;
  add(kActorPlace, shape.has_actor ? Form::kName : Form::kUnsaid, titled.actor);
  add(kExceptionPlace, Form::kSign, exception_in(titled.body.empty() ? title : titled.body));
  if (pattern.empty()) return;
  const ShapeTokens tokens = shape.tokens();
  const Alignment starts = align(pattern, tokens);
  Place first = 0;
  for (std::size_t begin = 0, end = 0; begin < pattern.size(); begin = ++end) {
    while (end < pattern.size() && !pattern[end].is_fixed()) ++end;
    if (end == begin) continue;
    first += kPlacesPerRun;
    const std::size_t from = starts[begin];
    const std::size_t to = starts[end];
    if (!has_gap(pattern.subspan(begin, end - begin))) {
      add_run(first, tokens.subspan(from, to - from));
      continue;
    }
    const std::size_t begin_byte = from == 0 ? 0 : tokens[from - 1].end_byte;
    const std::size_t end_byte = to == tokens.size() ? title.size() : tokens[to].begin_byte;
    const std::string_view phrase =
        trimmed(title.substr(begin_byte, end_byte - begin_byte), is_outside_phrase);
    if (phrase != titled.actor) add(first, Form::kPhrase, phrase);
  }
  add_marks();
}

std::string_view Places::at(Place place) const {
  if (place == kTitlePlace) return titled_.title;
  const auto found = std::ranges::find(values(), place, &PlacedValue::place);
  return found == values().end() ? std::string_view() : found->text;
}

std::string_view Places::name() const {
  for (const PlacedValue& value : values()) {
    const bool opens_title =
        value.form == Form::kPhrase && value.text.data() == titled_.title.data();
    if (value.place == kActorPlace || opens_title) return value.text;
  }
  return {};
}

void Places::add(Place place, Form form, std::string_view text) {
  const std::size_t kept_for_marks = is_in_wildcards(place) ? kMarksMax : 0;
  if (!text.empty() && size_ + kept_for_marks < values_.size())
    values_[size_++] = {place, form, text};
}

void Places::add_run(Place first, ShapeTokens tokens) {
  const std::string_view title = titled_.title;
  Place next = first;
  for (const ShapeToken& token : tokens) {
    if (next / kPlacesPerRun != first / kPlacesPerRun) return;
    if (token.is_fixed()) {
      add(next++, Form::kWord, title.substr(token.begin_byte, token.end_byte - token.begin_byte));
    } else {
      add_slot(next, with_symbols(title, token));
    }
  }
}

// Neighbouring values share a slot, as in "/pay 500 12 ms".
void Places::add_slot(Place& next, std::string_view text) {
  const Place end = next - next % kPlacesPerRun + kPlacesPerRun;
  while (!text.empty() && next < end) {
    std::size_t size = text[0] == '/' ? 0 : end_of_enclosed_value(text, 0);
    if (!titled_.actor.empty() && text.starts_with(titled_.actor)) {
      size = titled_.actor.size();
    } else if (size > 0 || (!titled_.group.empty() && text.starts_with(titled_.group))) {
      size = size > 0 ? size : titled_.group.size();
      add(next++, Form::kPhrase, text.substr(0, size));
    } else {
      size = end_of_value(text);
      const std::string_view value = trimmed(text.substr(0, size), is_outside_value);
      if (starts_time(value)) return add(next++, Form::kTime, text);
      if (value.size() > 1 || is_alphanumeric(character_at(value, 0)))
        add(next++, Form::kValue, value);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
}

void Places::add_marks() {
  const std::string_view title = titled_.title;
  Place next = kFirstMarkPlace;
  for (std::size_t at = 0; at < title.size() && next < kFirstMarkPlace + kMarksMax; ++at) {
    if (static_cast<unsigned char>(title[at]) < 0xE0 || !is_mark(character_at(title, at).code))
      continue;
    const std::size_t begin = at;
    for (Character one = character_at(title, at); is_mark(one.code) || is_mark_joiner(one.code);
         one = character_at(title, at))
      at += one.size_bytes;
    const std::string_view marks = title.substr(begin, at - begin);
    const auto has_marks = [&](const PlacedValue& value) {
      return is_in_wildcards(value.place) && value.text.data() < marks.data() &&
             marks.data() < value.text.data() + value.text.size();
    };
    if (std::ranges::none_of(values(), has_marks)) add(next++, Form::kSign, marks);
  }
}

// Frames are indented. Python ends with its exception, Java gives the first cause last, and
// JavaScript has no other line at the margin.
std::string_view exception_in(std::string_view text) {
  if (text.find("\n ") == std::string_view::npos && text.find("\n\t") == std::string_view::npos)
    return {};
  for (std::size_t end = text.size(); end > 0;) {
    const std::size_t begin = text.rfind('\n', end - 1) + 1;
    const std::string_view line = text.substr(begin, end - begin);
    end = begin == 0 ? 0 : begin - 1;
    if (!is_alphanumeric(character_at(line, 0))) continue;
    // A class or a code has a capital inside it: OSError, java.io.IOException, ENOSPC.
    for (std::string_view rest = line; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find_first_of(" :(),[]'\"\r"));
      if (word.size() > 3 && std::ranges::any_of(word.substr(1), is_ascii_capital)) return word;
      rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    }
    const std::string_view label = line.substr(0, line.find(": "));
    if (label.find(' ') == std::string_view::npos && label.size() < line.size()) return label;
  }
  return {};
}

}  // namespace sumbucket
