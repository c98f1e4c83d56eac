#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/time.h"
#include "batching/stream.h"
#include "replay/trace.h"

namespace sumbucket {

// Runs one account's arrivals through the service's own Stream, on a virtual clock with instant
// sends, until all is sent. A deadline at `t` fires before an arrival at `t`.
// `on_send(bucket, arrival_end)`: the email went at `bucket.due_ms` and holds every arrival before
// index `arrival_end` that no earlier email held. `on_time(stream, now_ms)` runs before each step.
template <class OnSend, class OnTime>
Stream replay_account(std::span<const Arrival> arrivals, const Policy& policy, OnSend on_send,
                      OnTime on_time) {
  Stream stream;
  const auto send_if_due = [&](Millis now_ms, std::size_t arrival_end) {
    if (stream.bucket.count == 0 || !is_due(stream, now_ms)) return;
    on_time(stream, stream.bucket.due_ms);
    on_send(close(stream, stream.bucket.due_ms), arrival_end);
  };
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    send_if_due(arrivals[i].at_ms, i);
    on_time(stream, arrivals[i].at_ms);
    arrive(stream, arrivals[i], policy);
  }
  send_if_due(kNever, arrivals.size());
  return stream;
}

template <class OnSend>
void replay_account(std::span<const Arrival> arrivals, const Policy& policy, OnSend on_send) {
  replay_account(arrivals, policy, on_send, [](Stream&, Millis) {});
}

struct Send {
  Millis at_ms = 0;
  std::uint32_t account = 0;
  std::uint32_t count = 0;
  Reason reason = Reason::kFirst;
};

// Every email, in time order; ties are in account order.
std::vector<Send> replay_sends(const Trace& trace, const Policy& policy);

struct SeriesRow {
  Millis minute_ms = 0;
  std::uint32_t account = 0;
  Sample sample;
};

// Every minute of every live series, in time order; ties are in account order.
std::vector<SeriesRow> replay_series(const Trace& trace, const Policy& policy);

}  // namespace sumbucket
