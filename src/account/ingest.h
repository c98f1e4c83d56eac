#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "account/turn.h"

namespace sumbucket {

inline constexpr std::string_view kDefaultStream = "default";

// An event that the host has validated. Empty means absent.
struct Event {
  std::string_view id;
  std::string_view stream;
  std::string_view type;
  std::string_view email;
  std::string_view json;
};

struct IngestResult {
  std::uint32_t accepted = 0;
  std::uint32_t duplicates = 0;
  bool has_address = false;
  // Indexes of the events that a limit kept out, and which limit.
  std::vector<std::uint32_t> not_stored;
  std::string limit;
};

// Takes in one request's events for this account, deciding once for each stream.
// `own_address` is the account's id, if that is an email address.
IngestResult ingest(Turn& turn, std::span<const Event> events, std::string_view own_address);

}  // namespace sumbucket
