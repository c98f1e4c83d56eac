#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "base/time.h"
#include "replay/replay.h"

namespace sumbucket {

struct SeriesRow {
  Millis minute_ms = 0;
  std::uint32_t account = 0;
  Sample sample;
  // As the minute ends: the events in the open bucket, and how many it is expected to have.
  std::uint32_t pending = 0;
  std::uint64_t bucket_size = 0;
};

// Every minute of every live series, in time order; ties are in account order. A lone event makes
// 16 rows, so they are handed out one by one and memory grows only with the accounts.
class SeriesReplay {
 public:
  // `trace` must outlive this.
  SeriesReplay(const Trace& trace, const Policy& policy);

  // None after the last row.
  std::optional<SeriesRow> next();

 private:
  using MinuteAndAccount = std::pair<Millis, std::uint32_t>;

  void run_minute(StreamReplay& account, SeriesRow& row) const;

  const Trace& trace_;
  Policy policy_;
  std::vector<std::unique_ptr<StreamReplay>> accounts_;  // Each from its first row to its last.
  std::priority_queue<MinuteAndAccount, std::vector<MinuteAndAccount>, std::greater<>> next_rows_;
};

}  // namespace sumbucket
