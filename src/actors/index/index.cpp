#include "actors/index/index.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "base/hash.h"
#include "base/text.h"

namespace sumbucket {
namespace {

using ListingPage = std::vector<Listing>;

Key page_key(std::string_view account) {
  return key_of(kListingSpace, hash_of(account) % kPagesPerShard);
}

Key slot_key(Millis start_ms) {
  return key_of(kUsageSpace,
                static_cast<std::uint64_t>(std::max<Millis>(start_ms / kUsageSlotMs, 0)));
}

ListingPage read_page(IndexTurn& turn, Key key) {
  return turn.store.get<ListingPage>(key).value_or(ListingPage());
}

void write_page(IndexTurn& turn, Key key, ListingPage& page) {
  if (page.empty()) {
    turn.store.erase(key);
  } else {
    turn.store.put(key, page);
  }
}

double recent_events_at(const Listing& listing, Millis now_ms) {
  const auto age_ms = static_cast<double>(std::max<Millis>(now_ms - listing.reported_ms, 0));
  return listing.recent_events * std::exp(-age_ms / kHourMs);
}

bool has_expired(const IndexTurn& turn, const Listing& listing) {
  return listing.reported_ms + turn.retention_ms <= turn.now_ms;
}

// Later than it need be, so that one pass over the pages removes many accounts. But the last of
// them goes on time, and the shard with it.
Millis next_tidy_ms(const IndexTurn& turn) {
  const IndexHead& head = turn.head;
  if (head.oldest_report_ms == kNever) return kNever;
  return std::min(head.oldest_report_ms + turn.retention_ms / 16, head.newest_report_ms) +
         turn.retention_ms;
}

constexpr Key kPastUsageKey = key_of(kPastUsageSpace, 0);

void add_to(Usage& sum, const Usage& usage) {
  sum.events += usage.events;
  sum.emails += usage.emails;
  sum.sending_ms += usage.sending_ms;
}

using UsageByStart = std::map<Millis, Usage>;

void gather(UsageByStart& sums, std::span<const UsageSlot> slots) {
  for (const UsageSlot& slot : slots) add_to(sums[slot.start_ms], slot.usage);
}

void add_to_record(IndexTurn& turn, Key key, Millis start_ms, const Usage& usage) {
  UsageSlot slot = turn.store.get<UsageSlot>(key).value_or(UsageSlot{start_ms});
  add_to(slot.usage, usage);
  turn.store.put(key, slot);
}

void add_to_slots(IndexTurn& turn, const UsageByStart& sums) {
  if (sums.empty()) return;
  Usage all;
  for (const auto& [start_ms, usage] : sums) {
    add_to_record(turn, slot_key(start_ms), start_ms, usage);
    add_to(all, usage);
  }
  add_to_record(turn, kPastUsageKey, 0, all);
  turn.store.erase({slot_key(0), slot_key(turn.now_ms - kUsageKeptMs)});
}

void sum_up(IndexTurn& turn, Listing& listing) {
  UsageByStart sums;
  gather(sums, std::exchange(listing.unsummed, {}));
  add_to_slots(turn, sums);
}

void add_usage(IndexTurn& turn, Listing& listing, const Usage& usage) {
  constexpr std::size_t kMaxUnsummed = 32;
  if (usage.events + usage.emails == 0) return;
  const Millis start_ms = turn.now_ms - floor_mod(turn.now_ms, kUsageSlotMs);
  if (listing.unsummed.empty() || listing.unsummed.back().start_ms < start_ms) {
    if (listing.unsummed.size() >= kMaxUnsummed) sum_up(turn, listing);
    listing.unsummed.push_back({start_ms});
  }
  add_to(listing.unsummed.back().usage, usage);
}

void visit_listings(IndexTurn& turn, const std::function<void(Listing&)>& visit) {
  if (!turn.exists) return;
  turn.store.scan<ListingPage>(whole_space(kListingSpace), kPagesPerShard,
                               [&](Key, ListingPage& page) {
                                 for (Listing& listing : page) visit(listing);
                                 return true;
                               });
}

bool contains_folded(std::string_view text, std::string_view part) {
  return part.empty() || !std::ranges::search(text, part, {}, to_lower, to_lower).empty();
}

// A listing of format 1 has only the address to tell by.
bool is_unreachable(const AccountSummary& summary) {
  return summary.is_unreachable ||
         (summary.address.empty() && summary.pending > 0 && !summary.has_others);
}

bool matches(const Listing& listing, const ListingQuery& query) {
  const AccountSummary& summary = listing.summary;
  if (query.tenant.value_or(summary.tenant) != summary.tenant) return false;
  if (query.only_failing && summary.error.empty() && summary.failed == 0 && !summary.is_stopped)
    return false;
  return contains_folded(listing.account, query.search) ||
         contains_folded(summary.address, query.search);
}

}  // namespace

void take_report(IndexTurn& turn, std::string_view account, const Report& report) {
  ListingPage page = read_page(turn, page_key(account));
  auto listing = std::ranges::find(page, account, &Listing::account);
  if (listing == page.end()) {
    if (page.size() >= kAccountsPerPage) {
      const auto stalest = std::ranges::min_element(page, {}, &Listing::reported_ms);
      sum_up(turn, *stalest);
      page.erase(stalest);
    }
    listing = page.insert(page.end(), {std::string(account)});
  }
  listing->recent_events =
      recent_events_at(*listing, turn.now_ms) + static_cast<double>(report.since_last.events);
  listing->summary = report.summary;
  listing->reported_ms = turn.now_ms;
  add_usage(turn, *listing, report.since_last);
  write_page(turn, page_key(account), page);
  if (turn.head.oldest_report_ms == kNever) turn.head.newest_report_ms = turn.now_ms;
  turn.head.oldest_report_ms = std::min(turn.head.oldest_report_ms, turn.now_ms);
}

void forget_account(IndexTurn& turn, std::string_view account) {
  ListingPage page = read_page(turn, page_key(account));
  const auto listing = std::ranges::find(page, account, &Listing::account);
  if (listing == page.end()) return;
  sum_up(turn, *listing);
  page.erase(listing);
  write_page(turn, page_key(account), page);
}

void tidy(IndexTurn& turn) {
  if (next_tidy_ms(turn) > turn.now_ms) return;
  IndexHead& head = turn.head;
  head.oldest_report_ms = kNever;
  UsageByStart sums;
  const auto leaves = [&](const Listing& listing) {
    if (has_expired(turn, listing)) {
      gather(sums, listing.unsummed);
      return true;
    }
    head.oldest_report_ms = std::min(head.oldest_report_ms, listing.reported_ms);
    head.newest_report_ms = std::max(head.newest_report_ms, listing.reported_ms);
    return false;
  };
  turn.store.scan<ListingPage>(whole_space(kListingSpace), kPagesPerShard,
                               [&](Key key, ListingPage& page) {
                                 if (std::erase_if(page, leaves) > 0) write_page(turn, key, page);
                                 return true;
                               });
  if (head.oldest_report_ms != kNever) add_to_slots(turn, sums);
}

Listings list_accounts(IndexTurn& turn, const ListingQuery& query) {
  Listings result;
  std::vector<Listing>& busiest = result.busiest;
  visit_listings(turn, [&](Listing& listing) {
    if (has_expired(turn, listing) || !matches(listing, query)) return;
    ++result.matches;
    listing.recent_events = recent_events_at(listing, turn.now_ms);
    const auto place = std::ranges::upper_bound(busiest, listing.recent_events, std::greater(),
                                                &Listing::recent_events);
    busiest.insert(place, std::move(listing));
    if (busiest.size() > query.limit) busiest.pop_back();
  });
  return result;
}

std::vector<std::string> list_names(IndexTurn& turn, const NameQuery& query) {
  std::set<std::string> names;
  visit_listings(turn, [&](Listing& listing) {
    const AccountSummary& summary = listing.summary;
    const bool is_troubled =
        summary.failed > 0 || !summary.error.empty() || summary.is_held || is_unreachable(summary);
    if (listing.account <= query.after || (query.only_troubled && !is_troubled) ||
        query.tenant.value_or(summary.tenant) != summary.tenant)
      return;
    names.insert(std::move(listing.account));
    if (names.size() > query.limit) names.erase(std::prev(names.end()));
  });
  return {names.begin(), names.end()};
}

std::vector<UsageSlot> list_usage(IndexTurn& turn) {
  std::vector<UsageSlot> slots;
  if (!turn.exists) return slots;
  UsageByStart sums;
  gather(sums, {&turn.head.open_slot, 1});
  turn.store.scan<UsageSlot>(whole_space(kUsageSpace), kUsageKeptMs / kUsageSlotMs + 1,
                             [&](Key, const UsageSlot& slot) {
                               gather(sums, {&slot, 1});
                               return true;
                             });
  visit_listings(turn, [&](const Listing& listing) { gather(sums, listing.unsummed); });
  for (const auto& [start_ms, usage] : sums) {
    if (usage.events + usage.emails > 0 && start_ms + kUsageSlotMs > turn.now_ms - kUsageKeptMs)
      slots.push_back({start_ms, usage});
  }
  return slots;
}

ShardTotals add_up(IndexTurn& turn) {
  ShardTotals totals{turn.head.open_slot.usage};
  if (!turn.exists) return totals;
  add_to(totals.usage, turn.store.get<UsageSlot>(kPastUsageKey).value_or(UsageSlot()).usage);
  visit_listings(turn, [&](const Listing& listing) {
    for (const UsageSlot& slot : listing.unsummed) add_to(totals.usage, slot.usage);
    if (has_expired(turn, listing)) return;
    ++totals.accounts;
    if (!listing.summary.error.empty()) ++totals.retrying_accounts;
    if (is_unreachable(listing.summary)) ++totals.unreachable_accounts;
    totals.pending += listing.summary.pending;
    totals.failed += listing.summary.failed;
  });
  return totals;
}

Commit commit(IndexTurn& turn) {
  if (turn.head.oldest_report_ms == kNever) return {};
  return {.head = encode(kHeadKey, turn.head),
          .writes = std::move(turn.store.writes()),
          .wake_ms = std::min(next_tidy_ms(turn), turn.head.waking.at_ms),
          .may_bundle = true};
}

}  // namespace sumbucket
