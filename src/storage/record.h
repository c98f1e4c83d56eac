#pragma once

#include <cstdint>
#include <forward_list>
#include <optional>
#include <string>
#include <string_view>

#include "base/fault.h"
#include "storage/archive.h"

// A record is a format version byte, the fields, and an XXH64 of both. The hash is seeded with
// the key, so a record found under another key is damaged too.
namespace sumbucket {

inline constexpr std::uint8_t kFormatVersion = 2;

// A 10-bit space and a 43-bit number: at most 2^53, which JavaScript and SQLite both store exactly.
using Key = std::uint64_t;
using Space = std::uint32_t;
inline constexpr int kNumberBits = 43;
inline constexpr Key kEndKey = Key{1} << 53;
inline constexpr Key kHeadKey = 0;

constexpr Key key_of(Space space, std::uint64_t number) {
  return (Key{space} << kNumberBits) + number;
}
constexpr Space space_of(Key key) { return static_cast<Space>(key >> kNumberBits); }
constexpr std::uint64_t number_of(Key key) { return key - key_of(space_of(key), 0); }

// From `from` up to, and without, `to`.
struct KeyRange {
  Key from = 0;
  Key to = 0;

  bool contains(Key key) const { return from <= key && key < to; }
  bool operator==(const KeyRange&) const = default;

  void fields(auto& field) {
    field("from", from);
    field("to", to);
  }
};

constexpr KeyRange whole_space(Space space) { return {key_of(space, 0), key_of(space + 1, 0)}; }

struct Record {
  Key key = 0;
  std::string bytes;

  void fields(auto& field) {
    field(1, key);
    field(2, bytes);
  }
};

Fault damaged(Key key, std::string_view what);

void append_checksum(Key key, std::string& bytes);
bool has_checksum(Key key, std::string_view bytes);

// Records of an older format, rewritten in today's. Values that were read from them point here.
using Upgrades = std::forward_list<std::string>;

// Checks the envelope, and sets `bytes` to the fields inside it, in today's format.
std::optional<Fault> unwrap(Key key, std::string_view actor_class, std::string_view& bytes,
                            Upgrades& upgrades);

template <class Value>
std::string encode(Key key, Value& value) {
  Writer writer;
  writer.bytes().push_back(static_cast<char>(kFormatVersion));
  writer.put_contents(value);
  append_checksum(key, writer.bytes());
  return std::move(writer.bytes());
}

// `value` must be as constructed.
template <class Value>
std::optional<Fault> decode(Key key, std::string_view bytes, Value& value, Upgrades& upgrades) {
  // Release 0.1.0 stored some types without the envelope: see bare_record.h.
  if constexpr (requires { value.read_bare(key, bytes); }) {
    if (!has_checksum(key, bytes)) return value.read_bare(key, bytes);
  }
  std::string_view actor_class;
  if constexpr (requires { Value::kClassName; }) actor_class = Value::kClassName;
  if (std::optional<Fault> fault = unwrap(key, actor_class, bytes, upgrades)) return fault;
  Reader reader(bytes);
  reader.take_contents(value);
  if (!reader.ok()) return damaged(key, "is malformed");
  return std::nullopt;
}

}  // namespace sumbucket
