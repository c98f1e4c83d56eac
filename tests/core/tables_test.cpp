#include <catch2/catch_test_macros.hpp>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

constexpr std::size_t kSmallHeadBytes = 3000;

std::string alert_lines(int count) {
  std::string lines;
  for (int index = 0; index < count; ++index) {
    lines += lines_of({{}});
    lines.insert(lines.size() - 1, "\talert-" + std::to_string(index));
  }
  return lines;
}

}  // namespace

TEST_CASE("thousands of alerts' states stay out of the head, and newer ones still replace them") {
  VirtualAccount account;
  account.change({.overrides = for_all_streams({{"minWait", 5 * kMinuteMs}})});
  account.take(alert_lines(3000), std::nullopt);
  CHECK(account.stored_head->size() < kSmallHeadBytes);

  const std::size_t rows_before = account.rows_written;
  account.push({{}});
  CHECK(account.rows_written - rows_before == 2);

  account.take(alert_lines(1000), std::nullopt);
  account.run_for(kHourMs);
  CHECK(account.head().email().counters.cancelled == 1000);
  CHECK(account.head().email().counters.emailed == 3001);
  CHECK_FALSE(account.records.contains(key_of(kAlertStateSpace, kEmailSlot)));
}

TEST_CASE("the marks of many topics stay out of the head, and go when they lapse") {
  VirtualAccount account;
  const std::string line = "0" + lines_of({{}});
  for (int round = 0; round < 2; ++round) {
    for (std::uint64_t topic = 1; topic <= 300; ++topic) account.take(line, Hash64{topic});
  }
  CHECK(account.head().accepted == 300);
  CHECK(account.stored_head->size() < kSmallHeadBytes);
  account.run_for(9 * kDayMs);
  CHECK((!account.stored_head && account.records.empty()));
}

}  // namespace sumbucket::test
