#include "replay/trace.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <tuple>
#include <vector>

namespace sumbucket {
namespace {

using Rows = std::vector<std::tuple<Millis, std::uint32_t, std::uint32_t>>;

Rows rows_of(const Trace& trace, std::size_t account) {
  Rows rows;
  for (const Arrival& arrival : trace.arrivals(account)) {
    rows.emplace_back(arrival.at_ms, arrival.count, arrival.type_hash);
  }
  return rows;
}

TEST_CASE("events of one account with one time are one arrival, in any input order") {
  const std::vector<Trace::Event> events{{-5, 0, 1}, {7, 0, 3}, {7, 0, 9}, {7, 1, 5}, {8, 1, 0}};
  std::vector<std::size_t> order{0, 1, 2, 3, 4};
  do {
    std::vector<Trace::Event> shuffled;
    shuffled.reserve(order.size());
    for (const std::size_t index : order) shuffled.push_back(events[index]);
    const Trace trace(shuffled);
    REQUIRE(trace.event_count() == 5);
    REQUIRE(rows_of(trace, 0) == Rows{{-5, 1, 1}, {7, 2, 9}});
    REQUIRE(rows_of(trace, 1) == Rows{{7, 1, 5}, {8, 1, 0}});
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("an account number that no event uses has no arrivals") {
  const Trace trace(std::vector<Trace::Event>{{1, 2, 0}, {1, 0, 0}});
  REQUIRE(trace.account_count() == 3);
  CHECK(trace.arrivals(1).empty());
  CHECK(rows_of(trace, 2) == Rows{{1, 1, 0}});
}

TEST_CASE("a trace of no events has no accounts") {
  const Trace trace(std::vector<Trace::Event>{});
  CHECK(trace.account_count() == 0);
  CHECK(trace.event_count() == 0);
}

}  // namespace
}  // namespace sumbucket
