#include "storage/archive.h"

#include <algorithm>
#include <cstring>

#include "base/whole.h"

namespace sumbucket {

void Writer::put_varint(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
  bytes_.push_back(static_cast<char>(value));
}

// kNever is stored as the largest number, as in every release.
void Writer::put_signed(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value >= kMaxWhole ? INT64_MAX : value);
  put_varint(value < 0 ? ~(bits << 1) : bits << 1);
}

void Writer::put_eight_bytes(std::uint64_t bits) {
  bytes_.append(reinterpret_cast<const char*>(&bits), sizeof bits);
}

void Writer::put_text(std::string_view text) {
  put_varint(text.size());
  bytes_.append(text);
}

// Most sizes fit the one byte that this leaves for them.
std::size_t Writer::open_sized() {
  bytes_.push_back(0);
  return bytes_.size();
}

void Writer::close_sized(std::size_t start) {
  const std::size_t size = bytes_.size() - start;
  if (size < 0x80) {
    bytes_[start - 1] = static_cast<char>(size);
    return;
  }
  Writer prefix;
  prefix.put_varint(size);
  bytes_.replace(start - 1, 1, prefix.bytes_);
}

std::uint64_t Reader::take_varint() {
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

// Clamped, so that no stored time or count can overflow the arithmetic that follows.
std::int64_t Reader::take_signed() {
  const std::uint64_t bits = take_varint();
  const auto number = static_cast<std::int64_t>((bits & 1) != 0 ? ~(bits >> 1) : bits >> 1);
  return std::clamp(number, -kMaxWhole, kMaxWhole);
}

std::uint64_t Reader::take_eight_bytes() {
  std::uint64_t bits = 0;
  const std::string_view raw = take_bytes(sizeof bits);
  if (ok_) std::memcpy(&bits, raw.data(), raw.size());
  return bits;
}

std::string_view Reader::take_text() { return take_bytes(take_varint()); }

bool Reader::find(std::uint64_t tag, Wire wire) {
  while (ok_ && !rest_.empty()) {
    const std::string_view from_field = rest_;
    const std::uint64_t header = take_varint();
    const auto its_wire = static_cast<Wire>(header & 3);
    if (header >> 2 > tag) {
      rest_ = from_field;
      return false;
    }
    if (header >> 2 == tag) {
      require(its_wire == wire);
      return ok_;
    }
    require(its_wire <= Wire::kSized);
    const std::uint64_t number = its_wire == Wire::kEightBytes ? take_eight_bytes() : take_varint();
    if (its_wire == Wire::kSized) take_bytes(number);
  }
  return false;
}

std::string_view Reader::take_bytes(std::uint64_t size) {
  require(size <= rest_.size());
  if (!ok_) return {};
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

}  // namespace sumbucket
