#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/fields.h"

// The stored form of a type's `fields`. A Reader skips a tag that it does not know, and leaves a
// member alone if its tag is missing. So a new member needs only a new tag, and the tag of a
// removed one is never used again.
namespace sumbucket {

static_assert(std::endian::native == std::endian::little, "Fixed-width values are stored as is");

// How a value is framed. Integers are LEB128, zigzagged when signed. Text, lists and nested types
// follow their size in bytes. The numbers are stored, in the two low bits beside a tag.
enum class Wire : std::uint8_t { kVarint, kEightBytes, kSized };

template <class T>
constexpr Wire wire_of() {
  if (std::is_same_v<T, double> || std::is_same_v<T, Hash64>) return Wire::kEightBytes;
  return std::is_integral_v<T> || std::is_enum_v<T> ? Wire::kVarint : Wire::kSized;
}

class Writer : public StoredFields<Writer> {
 public:
  template <class T>
  void stored(std::uint32_t tag, T& member) {
    if constexpr (Optional<T>) {
      if (member) put_field(tag, *member);
    } else if constexpr (Text<T> || List<T>) {
      if (!member.empty()) put_field(tag, member);
    } else {
      put_field(tag, member);
    }
  }
  void require(bool /*is_valid*/) {}

  // A list's items or a type's fields, with no size before them.
  template <class T>
  void put_contents(T& value) {
    if constexpr (List<T>) {
      for (auto& item : value) put(item);
    } else {
      value.fields(*this);
    }
  }

  void put_tag(std::uint32_t tag, Wire wire) { put_varint(tag << 2 | static_cast<unsigned>(wire)); }
  void put_varint(std::uint64_t value);
  void put_eight_bytes(std::uint64_t bits);
  void put_text(std::string_view text);
  // Pass what the first returns to the second, once the contents are written.
  std::size_t open_sized();
  void close_sized(std::size_t start);
  std::string& bytes() { return bytes_; }

 private:
  void put_signed(std::int64_t value);

  template <class T>
  void put_field(std::uint32_t tag, T& value) {
    put_tag(tag, wire_of<T>());
    put(value);
  }

  template <class T>
  void put(T& value) {
    if constexpr (wire_of<T>() == Wire::kEightBytes) {
      put_eight_bytes(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_signed_v<T>) {
      put_signed(value);
    } else if constexpr (wire_of<T>() == Wire::kVarint) {
      put_varint(static_cast<std::uint64_t>(value));
    } else if constexpr (Text<T>) {
      put_text(value);
    } else {
      const std::size_t start = open_sized();
      put_contents(value);
      close_sized(start);
    }
  }

  std::string bytes_;
};

// Never reads out of bounds, whatever the input. A `string_view` member points into the input.
class Reader : public StoredFields<Reader> {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void stored(std::uint32_t tag, T& member) {
    if constexpr (Optional<T>) {
      if (find(tag, wire_of<typename T::value_type>())) take(member.emplace());
    } else {
      if (find(tag, wire_of<T>())) take(member);
    }
  }
  void require(bool is_valid) { ok_ = ok_ && is_valid; }

  // Takes all that is left as one list's items, or one type's fields.
  template <class T>
  void take_contents(T& value) {
    if constexpr (requires { value.emplace_back(); }) {
      value.clear();
      while (ok_ && !rest_.empty()) take(value.emplace_back());
    } else if constexpr (List<T>) {
      for (auto& item : value) take(item);
    } else {
      value.fields(*this);
      find(kPastEveryTag, Wire::kVarint);
    }
    require(rest_.empty());
  }

  std::uint64_t take_varint();
  std::uint64_t take_eight_bytes();
  std::string_view take_text();
  bool ok() const { return ok_; }
  bool is_at_end() const { return rest_.empty(); }

 private:
  static constexpr std::uint64_t kPastEveryTag = std::uint64_t{1} << 62;

  // Skips the fields before `tag`. True if that one is next; its value is then to be taken.
  bool find(std::uint64_t tag, Wire wire);
  std::int64_t take_signed();
  std::string_view take_bytes(std::uint64_t size);

  template <class T>
  void take(T& value) {
    if constexpr (wire_of<T>() == Wire::kEightBytes) {
      value = std::bit_cast<T>(take_eight_bytes());
    } else if constexpr (std::is_signed_v<T>) {
      value = static_cast<T>(take_signed());
    } else if constexpr (wire_of<T>() == Wire::kVarint) {
      value = static_cast<T>(take_varint());
    } else if constexpr (Text<T>) {
      value = take_text();
    } else {
      Reader inner(take_text());
      inner.take_contents(value);
      require(inner.ok_);
    }
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace sumbucket
