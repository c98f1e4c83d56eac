#include "storage/record.h"

#include <cstring>

#include "base/hash.h"
#include "storage/format1.h"

namespace sumbucket {

Fault damaged(Key key, std::string_view what) {
  const std::string record = key == kHeadKey ? "the head record"
                                             : "record " + std::to_string(space_of(key)) + ":" +
                                                   std::to_string(number_of(key));
  return {Fault::Code::kDamaged,
          "Stored state cannot be read: " + record + " " + std::string(what)};
}

void append_checksum(Key key, std::string& bytes) {
  const std::uint64_t checksum = hash_of(bytes, key);
  bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}

bool has_checksum(Key key, std::string_view bytes) {
  std::uint64_t checksum = 0;
  if (bytes.size() <= sizeof checksum) return false;
  std::memcpy(&checksum, &bytes[bytes.size() - sizeof checksum], sizeof checksum);
  bytes.remove_suffix(sizeof checksum);
  return checksum == hash_of(bytes, key);
}

std::optional<Fault> unwrap(Key key, std::string_view actor_class, std::string_view& bytes,
                            Upgrades& upgrades) {
  if (bytes.size() <= sizeof(std::uint64_t)) return damaged(key, "is cut short");
  if (!has_checksum(key, bytes)) return damaged(key, "fails its checksum");
  bytes.remove_suffix(sizeof(std::uint64_t));

  const auto version = static_cast<std::uint8_t>(bytes.front());
  bytes.remove_prefix(1);
  if (version == kFormatVersion) return std::nullopt;
  if (version != 1)
    return damaged(key, "has format " + std::to_string(version) + ", from a newer release");
  std::optional<std::string> upgraded = upgrade_format_1(key, actor_class, bytes);
  if (!upgraded) return damaged(key, "is malformed");
  bytes = upgrades.emplace_front(std::move(*upgraded));
  return std::nullopt;
}

}  // namespace sumbucket
