#pragma once

#include "actors/account/turn.h"
#include "recap/kind_table.h"

// Paged, read-only views of what an account still stores.
namespace sumbucket {

// While an email is pending, its attempts are counted in the head, not in its record.
NumberedEmail as_of_now(Turn& turn, Key key, Email email);

struct EmailPage {
  std::vector<NumberedEmail> emails;    // Newest first.
  std::optional<std::uint64_t> before;  // Continues the list. A filtered page may be short.

  void fields(auto& field) {
    field("emails", emails);
    field("before", before);
  }
};

EmailPage list_emails(Turn& turn, std::uint64_t before, std::optional<Email::State> state,
                      std::uint32_t limit);

struct ReadEvent {
  std::uint64_t index = 0;  // Within its email. Cancelled events leave gaps.
  Millis at_ms = 0;
  std::string_view json;
  std::optional<Level> level;

  void fields(auto& field) {
    field("level", level);
    field("index", index);
    field("atMs", at_ms);
    field("json", json);
  }
};

struct EventPage {
  Email email;
  std::vector<ReadEvent> events;
  std::optional<std::uint64_t> next;
  std::uint64_t number = 0;
  Recipient recipient;
  KindTable kinds;
  bool shows_kinds = false;

  void fields(auto& field) {
    field("recipient", recipient);
    field("email", NumberedEmail{number, email});
    field("kinds", shows_kinds ? kinds.ranked() : std::vector<RankedKind>());
    field("levels", kinds.levels());
    field("isActivity", kinds.is_activity());
    field("events", events);
    field("next", next);
  }
};

// Text to find in any letter case. The host spells it both ways, each character as long in both.
struct Search {
  std::string lower;
  std::string upper;

  void fields(auto& field) {
    field("lower", lower);
    field("upper", upper);
    field.require(lower.size() == upper.size());
  }
};

struct EventQuery {
  std::uint64_t number = 0;
  std::uint64_t from = 0;
  std::uint32_t limit = 0;
  std::optional<std::uint32_t> kind;  // 0 for the events of none.
  std::optional<Search> search;
  std::optional<Level> level;
  std::optional<std::string> value;  // As a line's values give it.
  bool shows_kinds = false;

  void fields(auto& field) {
    field("number", number);
    field("level", level);
    field("value", value);
    field("from", from);
    field("limit", limit);
    field("kind", kind);
    field("search", search);
    field("showsKinds", defaulted(shows_kinds));
  }
};

// Up to `limit` events from index `from`; fewer when they are large, or many are passed over. With
// a filter, it reads one page of the log, and so may find none although there is a `next`.
EventPage list_events(Turn& turn, const EventQuery& query);

struct TraceRow {
  Millis at_ms = 0;
  std::string_view stream;
  std::string_view type;
  std::string_view json;  // Only if asked for.

  void fields(auto& field) {
    field("atMs", at_ms);
    field("stream", stream);
    field("type", type);
    field("json", json);
  }
};

struct TracePage {
  std::vector<TraceRow> rows;
  std::optional<Key> next;

  void fields(auto& field) {
    field("rows", rows);
    field("next", next);
  }
};

// When events arrived, stream by stream: those of one email, or all. Start `from` at 0.
TracePage export_trace(Turn& turn, std::optional<std::uint64_t> email, Key from,
                       bool with_events = false);

}  // namespace sumbucket
