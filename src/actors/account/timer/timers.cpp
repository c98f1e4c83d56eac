#include "actors/account/timer/timers.h"

#include <algorithm>
#include <utility>

#include "ledger/spaces.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kTimersPerRecord = 128;
constexpr Millis kLastTimerMs = Millis{1} << (kNumberBits - 1);

// The timers of one millisecond, which is its key.
struct TimerRecord {
  std::vector<Timer> timers;
  Millis full_for_ms = 0;  // The records are full from this one for that long.

  void fields(auto& field) {
    field(1, timers);
    field(2, full_for_ms);
    field.require(full_for_ms >= 0 && full_for_ms < kDayMs);
  }
};

Key timer_key(Millis at_ms) { return key_of(kTimerSpace, at_ms); }

TimerRecord timers_at(Store& store, Millis at_ms) {
  return store.get<TimerRecord>(timer_key(at_ms)).value_or(TimerRecord());
}

}  // namespace

void Timers::set(Job what, Millis at_ms) {
  std::erase_if(next_, [&](const Timer& timer) { return timer.what == what; });
  if (at_ms != kNever)
    next_.insert(std::ranges::upper_bound(next_, at_ms, {}, &Timer::at_ms), {at_ms, what});
}

Millis Timers::at_ms(Job what) const {
  const auto found = std::ranges::find(next_, what, &Timer::what);
  return found == next_.end() ? kNever : found->at_ms;
}

Timer Timers::add(Store& store, Timer timer) {
  const Millis wanted_ms = std::clamp<Millis>(timer.at_ms, 0, kLastTimerMs);
  TimerRecord wanted = timers_at(store, wanted_ms);
  timer.at_ms = wanted_ms + wanted.full_for_ms;
  TimerRecord record = timer.at_ms == wanted_ms ? wanted : timers_at(store, timer.at_ms);
  while (record.timers.size() >= kTimersPerRecord) record = timers_at(store, ++timer.at_ms);
  if (std::exchange(wanted.full_for_ms, timer.at_ms - wanted_ms) != timer.at_ms - wanted_ms)
    store.put(timer_key(wanted_ms), wanted);
  record.timers.push_back(timer);
  store.put(timer_key(timer.at_ms), record);
  ++added_count_;
  added_ms_ = std::min(added_ms_, timer.at_ms);
  has_written_ = true;
  return timer;
}

void Timers::prepare(Store& store, Millis at_ms) {
  at_ms = std::clamp<Millis>(at_ms, 0, kLastTimerMs);
  at_ms += timers_at(store, at_ms).full_for_ms;
  if (timers_at(store, at_ms).timers.size() >= kTimersPerRecord) timers_at(store, at_ms + 1);
}

void Timers::remove(Store& store, const Timer& timer) {
  TimerRecord record = timers_at(store, timer.at_ms);
  const std::size_t removed = std::erase(record.timers, timer);
  if (removed == 0) return;
  if (record.timers.empty()) {
    store.erase(timer_key(timer.at_ms));
  } else {
    store.put(timer_key(timer.at_ms), record);
  }
  added_count_ -= removed;
  if (!has_added()) added_ms_ = kNever;
  has_written_ = true;
}

std::vector<Timer> Timers::take_due(Store& store, Millis now_ms) {
  std::vector<Timer> due;
  // A scan would not see this turn's writes. What is due stays so for the next.
  if (added_ms_ > now_ms || has_written_) return due;
  KeyRange taken{timer_key(added_ms_), timer_key(added_ms_)};
  Millis next_ms = kNever;
  const auto take = [&](Key key, const TimerRecord& record) {
    if (key > timer_key(now_ms) || due.size() >= kTimersPerRecord) {
      next_ms = static_cast<Millis>(number_of(key));
      return false;
    }
    due.insert(due.end(), record.timers.begin(), record.timers.end());
    taken.to = key + 1;
    return true;
  };
  constexpr std::uint32_t kRecordsPerScan = 8;
  if (!store.scan<TimerRecord>({taken.from, whole_space(kTimerSpace).to}, kRecordsPerScan, take))
    return {};
  store.erase(taken);
  added_ms_ = next_ms;
  added_count_ = next_ms == kNever ? 0 : added_count_ - due.size();
  return due;
}

}  // namespace sumbucket
