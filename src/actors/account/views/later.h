#pragma once

#include "actors/account/views/pending.h"

// Read-only views of the events that wait for their time.
namespace sumbucket {

struct ListedForLater {
  Millis received_ms = 0;
  Millis send_ms = 0;
  std::string json;
  std::string_view stream;

  void fields(auto& field) {
    field("receivedAtMs", received_ms);
    field("sendAtMs", send_ms);
    field("json", json);
  }
};

struct ScheduledPage {
  std::vector<ListedForLater> events;
  std::optional<std::uint64_t> next;

  void fields(auto& field) {
    field("events", events);
    field("next", next);
  }
};

// Request by request, and the soonest first in each.
ScheduledPage list_scheduled(Turn& turn, const PendingQuery& query);

std::optional<ListedForLater> find_scheduled(Turn& turn, Hash64 id);

}  // namespace sumbucket
