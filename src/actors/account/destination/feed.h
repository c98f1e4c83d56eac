#pragma once

#include "actors/account/turn.h"

// The in-app feed: a destination whose messages stay with the account, for a browser to read.
namespace sumbucket {

struct FeedQuery {
  Hash64 incarnation{};  // As its token gives it.
  std::optional<std::uint64_t> before;
  std::uint32_t limit = 0;

  void fields(auto& field) {
    field("incarnation", incarnation);
    field("before", before);
    field("limit", limit);
  }
};

struct FeedMarks {
  Hash64 incarnation{};
  std::optional<std::vector<std::uint64_t>> numbers;  // Else all.

  void fields(auto& field) {
    field("incarnation", incarnation);
    field("numbers", numbers);
  }
};

struct FeedMessage {
  std::uint64_t number = 0;
  Millis at_ms = 0;
  bool is_seen = false;
  std::string frozen;
  bool has_page = true;  // Not once its events are gone.

  void fields(auto& field) {
    field("number", number);
    field("atMs", at_ms);
    field("isSeen", is_seen);
    field("frozen", frozen);
    field("hasPage", has_page);
  }
};

struct FeedListing {
  std::vector<FeedMessage> messages;  // Newest first.
  std::uint64_t unseen = 0;
  bool has_more = false;
  Recipient recipient;

  void fields(auto& field) {
    field("messages", messages);
    field("unseen", unseen);
    field("hasMore", has_more);
    field("recipient", recipient);
  }
};

// An item that has grown is unseen again.
void add_to_feed(Turn& turn, std::uint64_t number, const EventRange& events);
void clear_feed(Turn& turn);
std::uint64_t unseen_count(Turn& turn);

// For an email whose retention has ended. Its item stays for a while if it has not been seen.
void release_item(Turn& turn, std::uint64_t number, const Email& email);
Millis kept_items_expiry_ms(Turn& turn);
void expire_kept_items(Turn& turn);

// These fail the turn unless the account is the token's, and has a feed.
FeedListing read_feed(Turn& turn, const FeedQuery& query);
// False if they were all seen already.
bool mark_feed(Turn& turn, const FeedMarks& marks);

}  // namespace sumbucket
