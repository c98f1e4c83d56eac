#include <catch2/catch_test_macros.hpp>

#include "actors/account/timer/scheduled.h"
#include "actors/account/views/later.h"
#include "virtual_account.h"

namespace sumbucket::test {
namespace {

std::string line_for_later(const std::string& id, Millis at_ms, const std::string& group = "") {
  std::string line = lines_of({{.id = id, .group = group, .json = '"' + id + '"'}});
  return line.insert(line.size() - 1, "\t\t\t" + std::to_string(at_ms));
}

std::uint64_t cancel_later(VirtualAccount& account, const Selection& selection) {
  std::uint64_t cancelled = 0;
  for (CancelResult page{.next = 0}; *page.next < whole_space(kTimetableSpace).to;) {
    account.write([&, from = *page.next](Turn& turn) {
      page = cancel_scheduled(turn, selection, from);
      return true;
    });
    REQUIRE(!account.fault);
    cancelled += page.cancelled;
  }
  return cancelled;
}

// The records that are read and written for one more event, beside `waiting` others.
std::size_t rows_for_one_more(int waiting) {
  VirtualAccount account;
  for (int from = 0; from < waiting; from += 5000) {
    std::string lines;
    for (int index = from; index < std::min(waiting, from + 5000); ++index)
      lines += line_for_later("e" + std::to_string(index), kDayMs + (index * kMinuteMs));
    REQUIRE(account.take(lines, std::nullopt).not_stored.empty());
  }
  account.run_for(kHourMs);
  CHECK(account.wake_ms == kDayMs);
  account.rows_read = account.rows_written = 0;

  account.take(line_for_later("sent", 2 * kHourMs), std::nullopt);
  account.take(line_for_later("cancelled", 3 * kHourMs), std::nullopt);
  account.read([](Turn& turn) {
    const bool is_found = find_scheduled(turn, *turn.hash("e9")).has_value();
    if (turn.store.ok()) CHECK(is_found);
  });
  CHECK(cancel_later(account, {.ids = {"cancelled"}}) == 1);
  account.run_for(3 * kHourMs);
  REQUIRE(account.sent.size() == 1);
  CHECK(account.sent[0].at_ms == 2 * kHourMs);
  return account.rows_read + account.rows_written;
}

}  // namespace

TEST_CASE("an event for later costs no more beside 100,000 others than beside ten") {
  // Beside ten, most records of the index are empty, and a page of timers is short.
  CHECK(rows_for_one_more(100'000) <= rows_for_one_more(10) + 12);
}

TEST_CASE("a group in more rows than the index lists is still cancelled whole") {
  VirtualAccount account;
  for (int index = 0; index < 300; ++index)
    account.take(line_for_later("e" + std::to_string(index), kDayMs, "g"), std::nullopt);
  CHECK(cancel_later(account, {.groups = {"g"}}) == 300);
  account.run_for(30 * kDayMs);
  CHECK(account.sent.empty());
  CHECK(!account.stored_head);
}

TEST_CASE("an id that waits for longer than ids are remembered is still a duplicate") {
  VirtualAccount account;
  const std::string line = line_for_later("e", 100 * kDayMs);
  account.take(line, std::nullopt);
  account.run_for(50 * kDayMs);
  CHECK(account.take(line, std::nullopt).duplicates == 1);
  account.run_for(51 * kDayMs);
  REQUIRE(account.sent.size() == 1);
  CHECK(account.sent[0].email.count == 1);
}

}  // namespace sumbucket::test
