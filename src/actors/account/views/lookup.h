#pragma once

#include "actors/account/views/history.h"

// The delivery log's answer to "what happened to this event?".
namespace sumbucket {

// What has become of an event at one destination.
struct EventProgress {
  std::string destination;
  std::string_view state;
  Wait wait{kNever};  // While it is pending.
  std::optional<NumberedEmail> email;
  std::uint32_t slot = 0;

  void fields(auto& field) {
    field("destination", destination);
    field("state", state);
    field("nextSendAtMs", nullable(wait.until_ms));
    field("waitReason", state != name_of(Email::State::kPending)
                            ? std::nullopt
                            : std::optional(name_of(wait.reason)));
    field("email", email);
  }
};

struct EventHistory {
  std::string_view state;  // At its first destination, or why it has none.
  // When it arrived; for one that was never logged or is no longer, when it was last heard of.
  Millis at_ms = kNever;
  std::string json;
  std::string_view stream;
  std::vector<EventProgress> destinations;  // In the order of their slots.
  Millis send_ms = kNever;                  // While it is scheduled.

  void fields(auto& field) {
    field("state", state);
    field("atMs", at_ms);
    field("json", nullable(json));
    field("stream", nullable(stream));
    field("destinations", destinations);
    field("sendAtMs", nullable(send_ms));
  }
};

struct LookupRequest {
  std::string id;  // Spelt as in an event's line.
  Key from = 0;
  // Where earlier turns found it. It may be urgent for one destination, and in another's recap.
  std::vector<Key> rows;

  void fields(auto& field) {
    field("id", id);
    field("from", defaulted(from));
    field("rows", defaulted(rows));
  }
};

// No row is spent on an index of ids, so this reads the logs, a page a turn. While it has no
// answer, ask again in another turn with what it has made of `request`.
std::optional<EventHistory> look_up_event(Turn& turn, LookupRequest& request);

}  // namespace sumbucket
