#include "replay/series_replay.h"

#include "replay/replay.h"

namespace sumbucket {

SeriesReplay::SeriesReplay(const Trace& trace, const Policy& policy)
    : policy_(policy), accounts_(trace.account_count()) {
  for (std::uint32_t number = 0; number < accounts_.size(); ++number) {
    const std::span<const Arrival> arrivals = trace.arrivals(number);
    accounts_[number].to_come = arrivals;
    if (!arrivals.empty()) next_rows_.emplace(start_of_minute(arrivals.front().at_ms), number);
  }
}

std::optional<SeriesRow> SeriesReplay::next() {
  if (next_rows_.empty()) return std::nullopt;
  const auto [minute_ms, number] = next_rows_.top();
  next_rows_.pop();

  Account& account = accounts_[number];
  if (!account.stream) account.stream = std::make_unique<Stream>();
  SeriesRow row{.minute_ms = minute_ms, .account = number};
  run_minute(account, row);

  if (account.stream->series.live()) {
    next_rows_.emplace(minute_ms + kMinuteMs, number);
  } else if (!account.to_come.empty()) {
    next_rows_.emplace(start_of_minute(account.to_come.front().at_ms), number);
  } else {
    account.stream.reset();
  }
  return row;
}

void SeriesReplay::run_minute(Account& account, SeriesRow& row) const {
  Stream& stream = *account.stream;
  const Millis end_ms = row.minute_ms + kMinuteMs;
  const auto ignore = [](const Bucket&) {};
  while (!account.to_come.empty() && account.to_come.front().at_ms < end_ms) {
    send_if_due(stream, account.to_come.front().at_ms, ignore);
    arrive(stream, account.to_come.front(), policy_);
    account.to_come = account.to_come.subspan(1);
  }
  send_if_due(stream, end_ms - 1, ignore);

  row.pending = stream.bucket.count;
  row.bucket_size = expected_bucket_size(stream, policy_, end_ms - 1);
  stream.series.advance(end_ms, stream.bucket.count > 0,
                        [&](Millis, const Sample& sample) { row.sample = sample; });
}

}  // namespace sumbucket
