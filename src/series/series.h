#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/time.h"

namespace sumbucket {

struct Sample {
  std::uint32_t count = 0;
  double speed = 0;         // Change in events per minute, per minute.
  double acceleration = 0;  // Change in speed, per minute.
};

// Events per clock minute: a counter for the open minute and the last 15 closed ones.
// Minutes close lazily, in `advance`, so an idle series needs no tick.
class Series {
 public:
  static constexpr std::size_t kLength = 15;

  // Closes every minute that ended by `now_ms`, calling `on_close(minute_start_ms, sample)`.
  // After kLength empty minutes the series is dropped, unless `has_pending`.
  template <class OnClose>
  void advance(Millis now_ms, bool has_pending, OnClose on_close) {
    while (live_ && minute_ms_ + kMinuteMs <= now_ms) {
      const Millis closing_ms = minute_ms_;
      on_close(closing_ms, close_minute());
      if (empty_minutes_ >= kLength && !has_pending) *this = {};
    }
  }

  // The same result as above, in bounded time however long the gap.
  void advance(Millis now_ms, bool has_pending);

  // Counts events in the open minute. Call `advance` first.
  void add(Millis now_ms, std::uint32_t count);

  // After the clock stepped back: the open minute becomes the current one.
  void rewind(Millis now_ms) { minute_ms_ = std::min(minute_ms_, start_of_minute(now_ms)); }

  bool live() const { return live_; }
  std::uint32_t open_count() const { return open_count_; }
  std::size_t size() const { return size_; }
  // Closed minutes; index 0 is the oldest.
  const Sample& sample(std::size_t index) const {
    return samples_[(next_ + kLength - size_ + index) % kLength];
  }

  template <class Archive>
  friend void fields(Archive& archive, Series& series) {
    archive(series.live_);
    if (!series.live_) return;
    archive(series.minute_ms_, series.open_count_, series.empty_minutes_, series.size_,
            series.next_);
    archive.require(series.size_ <= kLength && series.next_ < kLength);
    for (std::size_t i = 0; i < std::min<std::size_t>(series.size_, kLength); ++i) {
      Sample& sample = series.samples_[i];
      archive(sample.count, sample.speed, sample.acceleration);
    }
  }

 private:
  const Sample& close_minute();

  std::array<Sample, kLength> samples_{};  // A ring; `next_` is the slot to write.
  Millis minute_ms_ = 0;
  std::uint32_t open_count_ = 0;
  std::uint32_t empty_minutes_ = 0;
  std::uint8_t size_ = 0;
  std::uint8_t next_ = 0;
  bool live_ = false;
};

}  // namespace sumbucket
