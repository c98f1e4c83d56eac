#pragma once

#include "actors/account/choice/modes.h"

namespace sumbucket {

struct SeriesView {
  std::vector<double> samples;
  double current = 0;
  double speed = 0;
  double acceleration = 0;

  void fields(auto& field) {
    field("samples", samples);
    field("current", current);
    field("speed", speed);
    field("acceleration", acceleration);
  }
};

SeriesView view_of(const Series& series);

struct StreamStatus {
  std::string_view name;
  std::uint64_t pending = 0;
  double events_per_minute = 0;
  std::uint64_t bucket_size = 1;
  Millis next_send_ms = kNever;
  // What the stream's mail waits for, or else why its bucket will go.
  std::string_view reason;
  std::string_view error;  // Why the last attempt failed, while it is being retried.
  Series series;           // As of now.
  PolicyChanges policy;    // In force.

  void fields(auto& field) {
    field("name", name);
    field("pending", pending);
    field("rate", events_per_minute);
    field("bucketSize", bucket_size);
    field("nextSendAtMs", nullable(next_send_ms));
    field("reason", reason);
    field("error", nullable(error));
    field("series", view_of(series));
    field("policy", dictionary(policy));
  }
};

struct DestinationStatus {
  std::string_view name;
  std::string_view channel;
  std::string_view state;
  std::uint64_t pending = 0;
  Millis next_send_ms = kNever;
  std::vector<StreamStatus> streams;
  Destination destination;
  std::uint64_t scheduled = 0;  // They count at the main destination until their time.

  void fields(auto& field) {
    field("name", name);
    field("channel", channel);
    field("address", nullable(destination.address));
    field("state", state);
    field("choices", destination.choices);
    field("pending", pending);
    field("scheduled", scheduled);
    field("nextSendAtMs", nullable(next_send_ms));
    field("counters", destination.counters);
    field("lastError", nullable(destination.last_error));
    field("lastErrorAtMs", nullable(destination.last_error_ms));
    field("streams", streams);
  }
};

// The inherited members describe the account's main destination.
struct AccountStatus : DestinationStatus {
  std::vector<DestinationStatus> destinations;
  PolicyChanges policy;  // In force for the account as a whole.
  Head head;
  std::vector<GridRow> grid;

  void fields(auto& field) {
    field("address", nullable(head.email().address));
    field("standing", head.email().standing);
    field("preferences", head.preferences);
    field("policy", dictionary(policy));
    field("overrides", head.overrides);
    field("tenant", nullable(head.tenant));
    field("locale", nullable(head.locale));
    field("data", nullable(head.data));
    field("grid", grid);
    field("main", name);
    field("destinations", destinations);
  }
};

// Changes nothing, so the turn needs no commit.
AccountStatus status_of(const Turn& turn);

}  // namespace sumbucket
