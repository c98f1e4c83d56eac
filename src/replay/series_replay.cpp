#include "replay/series_replay.h"

namespace sumbucket {

SeriesReplay::SeriesReplay(const Trace& trace, const Policy& policy)
    : trace_(trace), policy_(policy), accounts_(trace.account_count()) {
  for (std::uint32_t number = 0; number < accounts_.size(); ++number) {
    const std::span<const Arrival> arrivals = trace.arrivals(number);
    if (!arrivals.empty()) next_rows_.emplace(start_of_minute(arrivals.front().at_ms), number);
  }
}

std::optional<SeriesRow> SeriesReplay::next() {
  if (next_rows_.empty()) return std::nullopt;
  const auto [minute_ms, number] = next_rows_.top();
  next_rows_.pop();

  std::unique_ptr<StreamReplay>& account = accounts_[number];
  if (!account) account = std::make_unique<StreamReplay>(trace_.arrivals(number));
  SeriesRow row{.minute_ms = minute_ms, .account = number};
  run_minute(*account, row);

  if (account->stream.series.live()) {
    next_rows_.emplace(minute_ms + kMinuteMs, number);
  } else if (account->next_ms() != kNever) {
    next_rows_.emplace(start_of_minute(account->next_ms()), number);
  } else {
    account.reset();
  }
  return row;
}

void SeriesReplay::run_minute(StreamReplay& account, SeriesRow& row) const {
  Stream& stream = account.stream;
  const Millis end_ms = row.minute_ms + kMinuteMs;
  const auto ignore = [](const Bucket&, std::size_t) {};
  while (account.next_ms() < end_ms) {
    account.run_until(account.next_ms(), policy_, ignore);
    account.take_next(policy_);
  }
  account.run_until(end_ms - 1, policy_, ignore);

  row.pending = stream.bucket.count;
  row.bucket_size = expected_bucket_size(stream, policy_, end_ms - 1);
  stream.series.advance(end_ms, stream.bucket.count > 0,
                        [&](Millis, const Sample& sample) { row.sample = sample; });
}

}  // namespace sumbucket
