#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/wildcard.h"
#include "ledger/event_log.h"

namespace sumbucket {

// Events that the recipient has seen elsewhere, and that need no email.
struct SeenMark {
  std::vector<Hash64> ids;  // Sorted. They count whenever the event comes, while the mark is kept.
  // These three count for events that came by `until_ms`.
  std::vector<Hash64> groups;
  std::vector<std::string> types;
  bool is_all = false;
  Millis until_ms = 0;
  std::vector<EventRange> items;  // Of the feed.
  Millis kept_until_ms = 0;

  bool covers(Millis at_ms, const LoggedEvent& event) const {
    if (event.id && std::ranges::binary_search(ids, *event.id)) return true;
    return at_ms <= until_ms && (is_all || std::ranges::find(groups, event.group) != groups.end() ||
                                 matches_any(types, event.type));
  }
  bool covers_item(Key key, const LoggedEvent& event) const {
    return std::ranges::any_of(items, [&](const EventRange& item) {
      return item.keys().contains(key) && event.is_for(item.slot);
    });
  }
  std::size_t size() const { return 1 + ids.size() + groups.size() + types.size() + items.size(); }

  void fields(auto& field) {
    field(1, ids);
    field(2, groups);
    field(3, types);
    field(4, is_all);
    field(5, until_ms);
    field(6, items);
    field(7, kept_until_ms);
  }
};

// A message in the feed. Its content is with its Email.
struct FeedEntry {
  std::uint64_t number = 0;
  std::optional<EventRange> unseen;  // Its events, until it is seen.

  void fields(auto& field) {
    field(1, number);
    field(2, unseen);
  }
};

}  // namespace sumbucket
