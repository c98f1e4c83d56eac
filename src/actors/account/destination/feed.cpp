#include "actors/account/destination/feed.h"

#include <algorithm>
#include <utility>

#include "actors/account/filter/filtering.h"

namespace sumbucket {
namespace {

constexpr std::size_t kMaxFeedEntries = 200;

bool require_feed(Turn& turn, Hash64 incarnation) {
  if (!turn.exists || turn.head.incarnation != incarnation || turn.head.feed_count() == 0)
    turn.store.fail({Fault::Code::kNotFound, "No such feed"});
  return turn.store.ok();
}

}  // namespace

void add_to_feed(Turn& turn, std::uint64_t number, const EventRange& events) {
  std::vector<FeedEntry>& feed = turn.feed();
  if (feed.size() >= kMaxFeedEntries) feed.erase(feed.begin());
  // Streams settle in any order, and paging goes by number.
  feed.insert(std::ranges::lower_bound(feed, number, {}, &FeedEntry::number), {number, events});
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
    if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry->number)))
      listing.messages.push_back(
          {entry->number, email->newest_ms, !entry->unseen, std::move(email->frozen)});
  }
  return listing;
}

bool mark_feed(Turn& turn, const FeedMarks& marks) {
  if (!require_feed(turn, marks.incarnation)) return false;
  Match match;
  for (FeedEntry& entry : turn.feed()) {
    if (entry.unseen && (!marks.numbers || std::ranges::count(*marks.numbers, entry.number) > 0))
      match.messages.push_back(*std::exchange(entry.unseen, std::nullopt));
  }
  if (match.messages.empty()) return false;
  mark_seen(turn, std::move(match), turn.now_ms);
  return true;
}

}  // namespace sumbucket
