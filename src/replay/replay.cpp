#include "replay/replay.h"

#include <algorithm>

namespace sumbucket {

std::vector<Send> replay_sends(const Trace& trace, const Policy& policy) {
  std::vector<Send> sends;
  for (std::uint32_t account = 0; account < trace.account_count(); ++account) {
    replay_account(trace.arrivals(account), policy, [&](const Bucket& bucket, std::size_t) {
      sends.push_back({bucket.due_ms, account, bucket.count, bucket.reason});
    });
  }
  std::stable_sort(sends.begin(), sends.end(),
                   [](const Send& a, const Send& b) { return a.at_ms < b.at_ms; });
  return sends;
}

std::vector<SeriesRow> replay_series(const Trace& trace, const Policy& policy) {
  std::vector<SeriesRow> rows;
  for (std::uint32_t account = 0; account < trace.account_count(); ++account) {
    const auto close_minutes = [&](Stream& stream, Millis now_ms) {
      stream.series.advance(now_ms, stream.bucket.count > 0,
                            [&](Millis minute_ms, const Sample& sample) {
                              rows.push_back({minute_ms, account, sample});
                            });
    };
    Stream stream = replay_account(
        trace.arrivals(account), policy, [](const Bucket&, std::size_t) {}, close_minutes);
    close_minutes(stream, kNever);
  }
  std::stable_sort(rows.begin(), rows.end(), [](const SeriesRow& a, const SeriesRow& b) {
    return a.minute_ms < b.minute_ms;
  });
  return rows;
}

}  // namespace sumbucket
