#include "actors/account/destination/feed.h"

#include <algorithm>
#include <utility>

#include "actors/account/destination/growing.h"
#include "actors/account/filter/filtering.h"

namespace sumbucket {
namespace {

constexpr std::size_t kMaxFeedEntries = 200;
constexpr Millis kUnseenLifeMs = 90 * kDayMs;
// Whoever sets a shorter `retention` than this wants content gone sooner.
constexpr Millis kUsualRetentionMs = 7 * kDayMs;

struct KeptItem {
  Millis at_ms = 0;
  std::string frozen;

  void fields(auto& field) {
    field(1, at_ms);
    field(2, frozen);
  }
};

template <class Condition>
void remove_entries(Turn& turn, Condition is_removed) {
  std::erase_if(turn.feed(), [&](const FeedEntry& entry) {
    if (!is_removed(entry)) return false;
    if (entry.kept_until_ms) turn.store.erase(key_of(kKeptItemSpace, entry.number));
    return true;
  });
}

bool require_feed(Turn& turn, Hash64 incarnation) {
  if (!turn.exists || turn.head.incarnation != incarnation || turn.head.feed_count() == 0)
    turn.store.fail({Fault::Code::kNotFound, "No such feed"});
  return turn.store.ok();
}

}  // namespace

void add_to_feed(Turn& turn, std::uint64_t number, const EventRange& events) {
  std::vector<FeedEntry>& feed = turn.feed();
  remove_entries(turn, [&](const FeedEntry& entry) { return entry.number == number; });
  if (feed.size() >= kMaxFeedEntries) {
    const auto seen = std::ranges::find_if(feed, [](const auto& entry) { return !entry.unseen; });
    const std::uint64_t oldest = (seen == feed.end() ? feed.front() : *seen).number;
    remove_entries(turn, [&](const FeedEntry& entry) { return entry.number == oldest; });
  }
  // Streams settle in any order, and paging goes by number.
  feed.insert(std::ranges::lower_bound(feed, number, {}, &FeedEntry::number), {number, events});
}

void clear_feed(Turn& turn) {
  remove_entries(turn, [](const FeedEntry& /*entry*/) { return true; });
}

void release_item(Turn& turn, std::uint64_t number, const Email& email) {
  std::vector<FeedEntry>& feed = turn.feed();
  const auto entry = std::ranges::find(feed, number, &FeedEntry::number);
  if (entry == feed.end() || entry->kept_until_ms) return;
  if (entry->unseen && turn.retention_ms >= kUsualRetentionMs) {
    KeptItem item{email.newest_ms, email.frozen};
    turn.store.put(key_of(kKeptItemSpace, number), item);
    entry->kept_until_ms = email.newest_ms + kUnseenLifeMs;
  } else {
    feed.erase(entry);
  }
}

Millis kept_items_expiry_ms(Turn& turn) {
  if (!turn.head.feed.is_open()) return turn.head.timers.at_ms(Job::kExpireFeed);
  Millis first_ms = kNever;
  for (const FeedEntry& entry : turn.feed())
    first_ms = std::min(first_ms, entry.kept_until_ms.value_or(kNever));
  return first_ms;
}

void expire_kept_items(Turn& turn) {
  remove_entries(turn, [&](const FeedEntry& entry) {
    return entry.kept_until_ms.value_or(kNever) <= turn.now_ms;
  });
}

std::uint64_t unseen_count(Turn& turn) {
  return std::ranges::count_if(turn.feed(),
                               [](const FeedEntry& entry) { return entry.unseen.has_value(); });
}

FeedListing read_feed(Turn& turn, const FeedQuery& query) {
  if (!require_feed(turn, query.incarnation)) return {};
  FeedListing listing{.unseen = unseen_count(turn), .recipient = turn.recipient()};
  std::uint32_t taken = 0;
  for (auto entry = turn.feed().rbegin(); entry != turn.feed().rend(); ++entry) {
    if (query.before && entry->number >= *query.before) continue;
    listing.has_more = ++taken > query.limit;
    if (listing.has_more) break;
    if (entry->kept_until_ms) {
      if (auto item = turn.store.expect<KeptItem>(key_of(kKeptItemSpace, entry->number)))
        listing.messages.push_back(
            {entry->number, item->at_ms, !entry->unseen, std::move(item->frozen), false});
    } else if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry->number))) {
      listing.messages.push_back(
          {entry->number, email->newest_ms, !entry->unseen, std::move(email->frozen)});
    }
  }
  return listing;
}

bool mark_feed(Turn& turn, const FeedMarks& marks) {
  if (!require_feed(turn, marks.incarnation)) return false;
  Match match;
  for (FeedEntry& entry : turn.feed()) {
    if (!entry.unseen || (marks.numbers && std::ranges::count(*marks.numbers, entry.number) == 0))
      continue;
    match.messages.push_back(*std::exchange(entry.unseen, std::nullopt));
    stop_growing_if_lone(turn.head, entry.number);
  }
  if (match.messages.empty()) return false;
  mark_seen(turn, std::move(match), turn.now_ms);
  return true;
}

}  // namespace sumbucket
