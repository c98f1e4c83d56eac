#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// A stored type lists its members once, in `fields(archive, value)`, for both Writer and Reader.
// Integers are LEB128, zigzagged when signed, so `size_t` may differ between builds.
namespace sumbucket {

static_assert(std::endian::native == std::endian::little, "Fixed-width values are stored as is");

// Stored at full width: shorter than a varint for evenly spread values such as hashes.
enum class Hash64 : std::uint64_t {};

template <class T>
inline constexpr bool kIsFixedWidth = std::is_floating_point_v<T> || std::is_same_v<T, Hash64>;

class Writer {
 public:
  template <class... Values>
  void operator()(Values&... values) {
    (write(values), ...);
  }
  void require(bool /*holds*/) {}
  std::string& bytes() { return bytes_; }

 private:
  void write_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }

  template <class T>
  void write(T& value) {
    if constexpr (kIsFixedWidth<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
      write_varint(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T>) {
      const auto bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
      write_varint(value < 0 ? ~(bits << 1) : bits << 1);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      write_varint(value.size());
      bytes_.append(value);
    } else {
      fields(*this, value);
    }
  }
  template <class T, std::size_t N>
  void write(std::array<T, N>& values) {
    for (T& value : values) write(value);
  }
  template <class T>
  void write(std::vector<T>& values) {
    write_varint(values.size());
    for (T& value : values) write(value);
  }
  template <class T>
  void write(std::optional<T>& value) {
    write_varint(value.has_value());
    if (value) write(*value);
  }

  std::string bytes_;
};

// Never reads out of bounds, whatever the input. A `string_view` member points into the input.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }
  void require(bool holds) { ok_ = ok_ && holds; }
  bool read_all() const { return ok_ && rest_.empty(); }

 private:
  std::string_view take(std::uint64_t size) {
    require(size <= rest_.size());
    if (!ok_) return {};
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t read_varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    ok_ = false;
    return 0;
  }

  template <class T>
  void read(T& value) {
    if constexpr (kIsFixedWidth<T>) {
      const std::string_view raw = take(sizeof value);
      if (ok_) std::memcpy(&value, raw.data(), raw.size());
    } else if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
      value = static_cast<T>(read_varint());
    } else if constexpr (std::is_integral_v<T>) {
      const std::uint64_t bits = read_varint();
      value = static_cast<T>((bits & 1) != 0 ? ~(bits >> 1) : bits >> 1);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = take(read_varint());
    } else {
      fields(*this, value);
    }
  }
  template <class T, std::size_t N>
  void read(std::array<T, N>& values) {
    for (T& value : values) read(value);
  }
  template <class T>
  void read(std::vector<T>& values) {
    values.clear();
    // Grown one by one, so that a wrong count runs out of input before it runs out of memory.
    for (std::uint64_t left = read_varint(); ok_ && left > 0; --left) read(values.emplace_back());
  }
  template <class T>
  void read(std::optional<T>& value) {
    value.reset();
    if (read_varint() != 0) read(value.emplace());
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace sumbucket
