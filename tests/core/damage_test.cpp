#include <catch2/catch_test_macros.hpp>
#include <random>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

bool is_damaged(const VirtualAccount& account) {
  return account.fault && account.fault->code == Fault::Code::kDamaged;
}

}  // namespace

TEST_CASE("any damage to the head is an error, and nothing is overwritten") {
  VirtualAccount account;
  account.push(numbered("a", 3));
  const std::string intact = *account.stored_head;
  const auto records = account.records;
  for (std::size_t i = 0; i < intact.size(); ++i) {
    std::string flipped = intact;
    flipped[i] ^= 0x10;
    for (const std::string& broken : {flipped, intact.substr(0, i)}) {
      account.stored_head = broken;
      account.push(numbered("b", 1));
      REQUIRE(is_damaged(account));
      REQUIRE(account.stored_head == broken);
    }
  }
  account.stored_head.reset();
  account.push(numbered("b", 1));
  CHECK(is_damaged(account));
  CHECK(account.records == records);
}

TEST_CASE("a record of a newer format is refused as such") {
  VirtualAccount account;
  account.stored_head = std::string(1, kFormatVersion + 1) + "fields of the future";
  append_checksum(kHeadKey, *account.stored_head);
  account.push(numbered("a", 1));
  REQUIRE(is_damaged(account));
  CHECK(account.fault->message.find("newer release") != std::string::npos);
}

TEST_CASE("lost ids are an error, not a silent way in for duplicates") {
  VirtualAccount account;
  account.push(numbered("a", 5000));
  account.push(numbered("b", 1));
  account.restart();
  SECTION("a segment") { account.records.erase(key_of(kIdSegmentSpace, 0)); }
  SECTION("an unsealed row") { account.records.erase(key_of(log_space(0), 5000)); }
  account.push(numbered("a", 1));
  CHECK(is_damaged(account));
}

TEST_CASE("a damaged event row holds its own email, in plain sight, and no other") {
  VirtualAccount account;
  account.push({{.stream = "hurt"}, {.stream = "fine"}});
  std::string& row = account.records.at(key_of(log_space(0), 0));
  row[2] ^= 1;
  account.run_for(kHourMs);
  CHECK(account.sent.size() == 1);
  CHECK(account.reason(0) == "retrying");
  CHECK(account.head().email().last_error.find("checksum") != std::string::npos);

  row[2] ^= 1;
  account.run_for(kHourMs);
  CHECK(account.sent.size() == 2);
}

TEST_CASE("a damaged old email stops no new mail") {
  VirtualAccount account;
  account.push({{}});
  account.run_for(kHourMs);
  account.records.at(email_key(1))[2] ^= 1;
  account.run_for(8 * kDayMs);
  account.push({{}});
  account.run_for(0);
  CHECK(account.sent.size() == 2);
  CHECK_FALSE(account.head().last_error.empty());
}

TEST_CASE("decoding stays in bounds even when the checksum fits the damage") {
  VirtualAccount account;
  account.push(numbered("a", 3));
  account.run_for(3 * kMinuteMs);
  account.push(numbered("b", 3, "other"));
  std::mt19937 random(5);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = account.stored_head->substr(0, account.stored_head->size() - 8);
    bytes[1 + random() % (bytes.size() - 1)] = static_cast<char>(random());
    append_checksum(kHeadKey, bytes);
    Head head;
    refused += Store({}).parse(kHeadKey, bytes, head) ? 0 : 1;
  }
  CHECK(refused > 100);
}

}  // namespace sumbucket::test
