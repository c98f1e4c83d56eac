#pragma once

#include "actors/account/send/draft.h"

// Read-only views of the events that wait to be sent.
namespace sumbucket {

struct PendingQuery {
  Key from = 0;
  std::uint32_t limit = 0;

  void fields(auto& field) {
    field("from", from);
    field("limit", limit);
  }
};

struct PendingEvent {
  Millis at_ms = 0;
  std::string_view json;

  void fields(auto& field) {
    field("atMs", at_ms);
    field("json", json);
  }
};

struct PendingPage {
  std::vector<PendingEvent> events;
  std::optional<Key> next;

  void fields(auto& field) {
    field("events", events);
    field("next", next);
  }
};

// The events that wait for email. Stream by stream, and oldest first in each.
PendingPage list_pending(Turn& turn, const PendingQuery& query);

// The recap that the first page of a stream's pending events would make. With no stream, the first
// that has any.
Draft draft_pending(Turn& turn, const std::optional<std::string>& stream);

}  // namespace sumbucket
