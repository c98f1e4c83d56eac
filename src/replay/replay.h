#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/time.h"
#include "policy/stream.h"
#include "replay/trace.h"

namespace sumbucket {

// On a virtual clock a send is instant: a bucket that is due by `now_ms` went at its deadline.
template <class OnSend>
void send_if_due(Stream& stream, Millis now_ms, OnSend on_send) {
  if (stream.bucket.count > 0 && is_due(stream, now_ms)) {
    on_send(close(stream, stream.bucket.due_ms));
  }
}

// One account's arrivals, run through the service's own Stream with what looks find in them.
class StreamReplay {
 public:
  explicit StreamReplay(std::span<const Arrival> arrivals) : arrivals_(arrivals) {}

  Millis next_ms() const { return next_ < arrivals_.size() ? arrivals_[next_].at_ms : kNever; }
  void take_next(const Policy& policy) { arrive(stream, arrivals_[next_++], policy); }

  // `on_send(bucket, arrival_end)`: the email went at `bucket.due_ms` and has every arrival
  // before index `arrival_end` that no earlier email had.
  template <class OnSend>
  void run_until(Millis now_ms, const Policy& policy, OnSend on_send) {
    for (; unheeded_ < next_; ++unheeded_) {
      const Arrival& arrival = arrivals_[unheeded_];
      if (!arrival.finding.is_made()) continue;
      const Millis found_ms = arrival.at_ms + arrival.found_after_ms;
      if (found_ms > std::min(now_ms, std::max(stream.bucket.due_ms, arrival.at_ms))) break;
      heed(stream, arrival.finding, arrival.at_ms, found_ms, policy);
    }
    send_if_due(stream, now_ms, [&](const Bucket& bucket) {
      unheeded_ = next_;
      on_send(bucket, next_);
    });
  }

  Stream stream;

 private:
  std::span<const Arrival> arrivals_;
  std::size_t next_ = 0;
  std::size_t unheeded_ = 0;
};

// Until all is sent. A deadline at `t` fires before an arrival at `t`.
template <class OnSend>
void replay_account(std::span<const Arrival> arrivals, const Policy& policy, OnSend on_send) {
  for (StreamReplay replay(arrivals);; replay.take_next(policy)) {
    replay.run_until(replay.next_ms(), policy, on_send);
    if (replay.next_ms() == kNever) return;
  }
}

struct Send {
  Millis at_ms = 0;
  std::uint32_t account = 0;
  std::uint32_t count = 0;
  Reason reason = Reason::kFirst;
};

// Appends one account's emails, in time order.
void append_sends(const Trace& trace, std::uint32_t account, const Policy& policy,
                  std::vector<Send>& sends);

// Every email, in time order; ties are in account order.
std::vector<Send> replay_sends(const Trace& trace, const Policy& policy);

}  // namespace sumbucket
