#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "actors/index/report.h"
#include "actors/turn/actor_turn.h"

// One shard of the list of accounts, and of the service's totals for each half hour. Accounts
// report to it from their wake-ups and never wait for it, so it is off the event path.
namespace sumbucket {

// An account's shard is the first digit of its SHA-256, which the host works out.
inline constexpr std::string_view kShardNames = "0123456789abcdef";
inline constexpr std::uint64_t kPagesPerShard = 256;
// Past this, the account that reported longest ago leaves the list.
inline constexpr std::size_t kAccountsPerPage = 250;
inline constexpr Millis kUsageSlotMs = 30 * kMinuteMs;
inline constexpr Millis kUsageKeptMs = 35 * kDayMs;

struct UsageSlot {
  Millis start_ms = 0;
  Usage usage;

  void fields(auto& field) {
    field(1, "startMs", start_ms);
    field("usage", usage);
    field(2, usage.events);
    field(3, usage.emails);
    field(4, usage.sending_ms);
  }
};

struct Listing {
  std::string account;
  AccountSummary summary;
  Millis reported_ms = 0;
  double recent_events = 0;  // Each event fades from it over about an hour.
  // Its usage is kept here at first, so that a report writes one row. It is added to the shard's
  // own slots when the listing goes, or when there is much of it.
  std::vector<UsageSlot> unsummed;

  void fields(auto& field) {
    field(1, "account", account);
    field(2, "summary", summary);
    field(3, "reportedAtMs", reported_ms);
    field(4, "recentEvents", recent_events);
    field(5, unsummed);
  }
};

// A round of the pages, to wake the accounts that wait.
struct Waking {
  Millis at_ms = kNever;  // Of the next wave.
  std::uint64_t next_page = 0;
  bool wakes_held = false;
  bool wakes_retrying = false;

  void fields(auto& field) {
    field(1, at_ms);
    field(2, next_page);
    field(3, wakes_held);
    field(4, wakes_retrying);
    field.require(next_page < kPagesPerShard);
  }
};

struct IndexHead : ActorHead {
  static constexpr std::string_view kClassName = "index";

  UsageSlot open_slot;  // Format 1 added usage up here. It is counted, and no longer added to.
  Millis oldest_report_ms = kNever;  // No listing is older.
  Millis newest_report_ms = 0;       // Or earlier: a report does not rewrite the head for it.
  Waking waking;

  void fields(auto& field) {
    field(1, incarnation);
    field(2, open_slot);
    field(3, oldest_report_ms);
    field(4, newest_report_ms);
    field(5, waking);
  }
};

using IndexTurn = TurnOn<IndexHead>;

void take_report(IndexTurn& turn, std::string_view account, const Report& report);
void forget_account(IndexTurn& turn, std::string_view account);
// Removes the accounts that have not reported for `retention`.
void tidy(IndexTurn& turn);

struct ListingQuery {
  std::string search;  // Part of an account or its address, in any ASCII letter case.
  bool only_failing = false;
  std::size_t limit = 0;
  std::optional<std::string> tenant;

  void fields(auto& field) {
    field("search", search);
    field("failing", only_failing);
    field("limit", limit);
    field("tenant", tenant);
  }
};

struct Listings {
  std::vector<Listing> busiest;  // With `recent_events` as of now.
  std::uint64_t matches = 0;

  void fields(auto& field) {
    field("busiest", busiest);
    field("matches", matches);
  }
};

Listings list_accounts(IndexTurn& turn, const ListingQuery& query);

struct NameQuery {
  std::string after;
  std::size_t limit = 0;
  bool only_troubled = false;  // Those that have had mail fail, or have mail that cannot go.
  std::optional<std::string> tenant;

  void fields(auto& field) {
    field("after", after);
    field("limit", limit);
    field("troubled", defaulted(only_troubled));
    field("tenant", tenant);
  }
};

// In the order of their bytes.
std::vector<std::string> list_names(IndexTurn& turn, const NameQuery& query);

// Oldest first, without the slots in which nothing happened. The last may still be open.
std::vector<UsageSlot> list_usage(IndexTurn& turn);

struct ShardTotals {
  Usage usage;  // Since the shard was made, so it only ever grows.
  // Over the accounts that are listed.
  std::uint64_t accounts = 0;
  std::uint64_t retrying_accounts = 0;
  std::uint64_t unreachable_accounts = 0;
  std::uint64_t pending = 0;
  std::uint64_t failed = 0;

  void fields(auto& field) {
    field("usage", usage);
    field("accounts", accounts);
    field("retryingAccounts", retrying_accounts);
    field("unreachableAccounts", unreachable_accounts);
    field("pending", pending);
    field("failed", failed);
  }
};

ShardTotals add_up(IndexTurn& turn);

// A shard that has heard nothing for `retention` is erased whole.
Commit commit(IndexTurn& turn);

}  // namespace sumbucket
