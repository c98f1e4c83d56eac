#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "base/wildcard.h"
#include "ledger/event.h"

namespace sumbucket {

// An event is watched if its fact's key or its type is listed; with neither list, every event is.
struct Interests {
  std::vector<std::string> keys;
  std::vector<std::string> types;

  bool operator==(const Interests&) const = default;
};

inline bool watches(const Interests& filter, const Event& event) {
  const auto lists = [](const std::vector<std::string>& patterns, std::string_view text) {
    return !text.empty() && matches_any(patterns, text);
  };
  const bool is_open = filter.keys.empty() && filter.types.empty();
  return is_open || lists(filter.keys, event.fact_key) || lists(filter.types, event.type);
}

struct Subscriber {
  std::string account;
  std::string address;  // Offered to the account with each delivery.
  Interests filter;
  std::uint64_t cursor = 0;  // The first position of the backlog that it has not had.
  Millis busy_until_ms = 0;  // The end of a lease or a back-off; 0 when there is none.
  std::uint32_t failures = 0;
  std::string error;

  void fields(auto& field) {
    field(1, account);
    field(2, address);
    field(3, filter.keys);
    field(4, filter.types);
    field(5, cursor);
    field(6, busy_until_ms);
    field(7, failures);
    field(8, error);
  }
};

}  // namespace sumbucket
