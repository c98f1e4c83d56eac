#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "actor/actor_turn.h"
#include "index/report.h"

// One shard of the list of accounts, and of the service's totals for each half hour. Accounts
// report to it from their wake-ups and never wait for it, so it is off the event path.
namespace sumbucket {

inline constexpr std::uint64_t kPagesPerShard = 256;
// Past this, the account that reported longest ago leaves the list.
inline constexpr std::size_t kAccountsPerPage = 250;
inline constexpr Millis kUsageSlotMs = 30 * kMinuteMs;
inline constexpr Millis kUsageKeptMs = 35 * kDayMs;

struct Listing {
  std::string account;
  AccountSummary summary;
  Millis reported_ms = 0;
  double recent_events = 0;  // Each event fades from it over about an hour.
};

struct UsageSlot {
  Millis start_ms = 0;
  Usage usage;
};

struct IndexHead : ActorHead {
  UsageSlot open_slot;
  Millis oldest_report_ms = kNever;  // No listing is older.
  Millis newest_report_ms = 0;
};

template <class Archive>
void fields(Archive& archive, Listing& listing) {
  archive(listing.account, listing.summary, listing.reported_ms, listing.recent_events);
}

template <class Archive>
void fields(Archive& archive, UsageSlot& slot) {
  archive(slot.start_ms, slot.usage.events, slot.usage.emails, slot.usage.sending_ms);
}

template <class Archive>
void fields(Archive& archive, IndexHead& head) {
  archive(head.incarnation, head.open_slot, head.oldest_report_ms, head.newest_report_ms);
}

using IndexTurn = TurnOn<IndexHead>;

void take_report(IndexTurn& turn, std::string_view account, const Report& report);
void forget_account(IndexTurn& turn, std::string_view account);
// Removes the accounts that have not reported for `retention`.
void tidy(IndexTurn& turn);

struct ListingQuery {
  std::string search;  // Part of an account or its address, in any ASCII letter case.
  bool only_failing = false;
  std::size_t limit = 0;
};

struct Listings {
  std::vector<Listing> busiest;  // With `recent_events` as of now.
  std::uint64_t matches = 0;
};

Listings list_accounts(IndexTurn& turn, const ListingQuery& query);

// Oldest first, without the slots in which nothing happened. The last may still be open.
std::vector<UsageSlot> list_usage(IndexTurn& turn);

struct ShardTotals {
  Usage usage;  // Since the shard was made, so it only ever grows.
  // Over the accounts that are listed.
  std::uint64_t accounts = 0;
  std::uint64_t retrying_accounts = 0;
  std::uint64_t pending = 0;
  std::uint64_t failed = 0;
};

ShardTotals add_up(IndexTurn& turn);

// A shard that has heard nothing for `retention` is erased whole.
Commit commit(IndexTurn& turn);

}  // namespace sumbucket
