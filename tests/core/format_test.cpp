#include <catch2/catch_test_macros.hpp>

#include "actors/account/head.h"
#include "recap/digest.h"

namespace sumbucket::test {
namespace {

constexpr Key kKey = key_of(5, 0);

struct Earlier {
  std::string name;
  Millis at_ms = kNever;

  void fields(auto& field) {
    field(2, name);
    field(4, at_ms);
  }
};

// The same type in a later release, with members before, between and after the first two.
struct Later {
  double share = 0.5;
  std::string name;
  std::vector<Earlier> parts;
  Millis at_ms = kNever;
  std::optional<std::uint32_t> limit;

  void fields(auto& field) {
    field(1, share);
    field(2, name);
    field(3, parts);
    field(4, at_ms);
    field(40, limit);
  }
};

std::string format_1(Key key, std::string_view fields) {
  std::string bytes = "\1" + std::string(fields);
  append_checksum(key, bytes);
  return bytes;
}

}  // namespace

TEST_CASE("a member that a record lacks keeps its default, and one that a type lacks is skipped") {
  Earlier earlier{"pump", -7};
  Later later;
  REQUIRE(Store({}).parse(kKey, encode(kKey, earlier), later));
  CHECK((later.name == "pump" && later.at_ms == -7 && later.share == 0.5 && !later.limit));

  later = {0.25, std::string(20'000, 'x'), {{"a", 1}, {"", 0}}, 9, 0};
  const std::string bytes = encode(kKey, later);
  REQUIRE(Store({}).parse(kKey, bytes, earlier));
  CHECK((earlier.name == later.name && earlier.at_ms == 9));

  Later again;
  REQUIRE(Store({}).parse(kKey, bytes, again));
  CHECK((again.share == 0.25 && again.limit == 0U && again.parts.at(1).at_ms == 0));
}

// The stored sample has every other kind of record.
TEST_CASE("a stored number is clamped as it is read, and never is stored as it always was") {
  const auto stored = [](std::uint64_t zigzag) {
    Writer writer;
    writer.bytes().push_back(kFormatVersion);
    writer.put_tag(4, Wire::kVarint);
    writer.put_varint(zigzag);
    append_checksum(kKey, writer.bytes());
    return writer.bytes();
  };
  Earlier value;
  CHECK(encode(kKey, value) == stored(UINT64_MAX - 1));
  REQUIRE(Store({}).parse(kKey, stored(UINT64_MAX), value));
  CHECK(value.at_ms == -kMaxWhole);
  REQUIRE(Store({}).parse(kKey, stored(UINT64_MAX - 1), value));
  CHECK(value.at_ms == kNever);
}

TEST_CASE("a format 1 digest of a half-read recap opens") {
  using namespace std::string_literals;
  const std::string unread = "\0\5\11"s;
  const std::string totals = "\1\4like\5\0"s;
  const std::string activity = "\2\4"s + std::string(23, '\0') + "\5";
  const std::string excerpt = "\6\2{}";
  const std::string line = "12345678\4" + excerpt + "\1\3Ann\1\0"s;
  const std::string fields =
      unread + totals + activity + "\2\6" + "\0\1"s + line + "\1" + excerpt + "\0\1"s + "abcdefgh";
  const Key key = key_of(kDigestSpace, 1);

  Digest digest;
  REQUIRE(Store({}).parse(key, format_1(key, fields), digest));
  CHECK(digest.unread.size() == 4);
  CHECK(digest.totals.ranked().at(0).type == "like");
  CHECK(digest.activity.counts.back() == 5);
  CHECK(digest.groups.at(0).actors == std::vector<std::string>{"Ann"});
  CHECK(digest.first.at(0).at_ms == 3);
  CHECK(digest.actors_seen.size() == 1);

  for (const std::string& wrong : {fields.substr(0, fields.size() - 1), fields + "\1"}) {
    Digest damaged_digest;
    CHECK_FALSE(Store({}).parse(key, format_1(key, wrong), damaged_digest));
  }
}

}  // namespace sumbucket::test
