#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kinds/shape.h"

// What an event has in each place where the events of its kind may differ.
namespace sumbucket {

// The numbers are stored, in recaps and in mutes.
using Place = std::uint32_t;
inline constexpr Place kActorPlace = 0;
inline constexpr Place kExceptionPlace = 1;  // Of a stack trace in the body.
inline constexpr Place kTitlePlace = 2;      // The whole title.
inline constexpr Place kFirstMarkPlace = 4;  // Emoji and other symbols, in their order.
// From here on, each run of a pattern's wildcards has so many places, one for each value in it.
inline constexpr Place kPlacesPerRun = 16;

constexpr bool is_in_wildcards(Place place) { return place >= kPlacesPerRun; }

struct PlacedValue {
  enum class Form : std::uint8_t {
    kValue,   // Plainly one: a number, a path, a host.
    kWord,    // An ordinary word, where the pattern has a slot.
    kPhrase,  // Any text, where it has a gap or quotes.
    kTime,
    kSign,    // A mark or an exception.
    kName,    // The actor, whom the title names,
    kUnsaid,  // or does not.
  };

  Place place;
  Form form;
  std::string_view text;
};

class Places {
 public:
  // `shape` is the title's, and fits `pattern`. A catch-all's empty pattern has no wildcards.
  Places(ShapeTokens pattern, const Titled& titled, const Shape& shape);

  std::span<const PlacedValue> values() const { return {values_.data(), size_}; }
  // Empty if it has nothing there.
  std::string_view at(Place place) const;
  // Who did it: the actor, or else the phrase that opens the title. It may be empty.
  std::string_view name() const;

 private:
  void add(Place place, PlacedValue::Form form, std::string_view text);
  void add_run(Place first, ShapeTokens tokens);
  void add_slot(Place& next, std::string_view text);
  void add_marks();

  const Titled& titled_;
  std::array<PlacedValue, 30> values_;
  std::size_t size_ = 0;
};

// The name of the exception that a stack trace ends in; empty if the text is no trace.
std::string_view exception_in(std::string_view text);

}  // namespace sumbucket
