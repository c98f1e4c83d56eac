#include "actors/schedule/samples.h"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace sumbucket {
namespace {

// The planner looks back eight weeks at most.
constexpr std::uint32_t kKeptDays = 56;
constexpr std::size_t kMaxProcesses = 20;
constexpr std::size_t kSampleCells = 4;

Key day_key(std::size_t place, Millis at_ms) {
  return planned_windows_key(place) + 1 + std::max<Millis>(at_ms / kDayMs, 0);
}

struct LoadDay {
  std::vector<double> cells;

  void fields(auto& field) {
    field(1, cells);
    field.require(cells.size() % kSampleCells == 0);
  }

  // The cells alone. With no checksum, only their times tell them from a damaged record.
  std::optional<Fault> read_bare(Key key, std::string_view bytes) {
    bool is_sound = !bytes.empty() && bytes.size() % (kSampleCells * sizeof(double)) == 0;
    if (is_sound) {
      cells.resize(bytes.size() / sizeof(double));
      std::memcpy(cells.data(), bytes.data(), bytes.size());
    }
    const auto day = static_cast<double>(key % kKeysPerProcess - 1);
    for (std::size_t cell = 0; cell < cells.size(); cell += kSampleCells)
      is_sound = is_sound && std::floor(cells[cell] / kDayMs) == day;
    if (!is_sound) return damaged(key, "fails its checksum");
    return std::nullopt;
  }

  // Replaces a sample of the same minute. Searches from the end, where new samples belong.
  void merge(const PostedSample& sample) {
    const std::array row{static_cast<double>(sample.at_ms), sample.span_ms, sample.count,
                         sample.service_ms.value_or(std::numeric_limits<double>::quiet_NaN())};
    const auto minute_ms = static_cast<double>(start_of_minute(sample.at_ms));
    auto place = cells.end();
    while (place != cells.begin() && *(place - kSampleCells) >= minute_ms) place -= kSampleCells;
    if (place != cells.end() && *place < minute_ms + kMinuteMs) {
      std::ranges::copy(row, place);
    } else {
      cells.insert(place, row.begin(), row.end());
    }
  }
};

// Gives the number that were kept.
std::uint32_t take_samples_of(ScheduleTurn& turn, std::size_t place,
                              std::span<const PostedSample> samples) {
  PostedLoad& posted = turn.head.posted[place];
  std::vector<const PostedSample*> own;
  for (const PostedSample& sample : samples) {
    if (sample.process != posted.process) continue;
    own.push_back(&sample);
    posted.newest_ms = std::max(posted.newest_ms, sample.at_ms);
  }
  if (own.empty()) return 0;
  if (posted.planned_ms == kNever) posted.replan_ms = 0;

  const Key oldest_key = day_key(place, posted.newest_ms - kKeptDays * kDayMs);
  turn.store.erase({day_key(place, 0), oldest_key});
  std::uint32_t kept = 0;
  for (Key key = oldest_key; key <= day_key(place, posted.newest_ms); ++key) {
    std::optional<LoadDay> day;
    for (const PostedSample* sample : own) {
      if (day_key(place, sample->at_ms) != key) continue;
      if (!day) day = turn.store.get<LoadDay>(key).value_or(LoadDay{});
      day->merge(*sample);
      ++kept;
      // History that comes late does not wait for tomorrow's plan.
      if (sample->at_ms + to_whole<Millis>(sample->span_ms) < turn.now_ms - kDayMs) {
        posted.replan_ms = 0;
        turn.head.next_step_ms = turn.now_ms;
      }
    }
    if (day) turn.store.put(key, *day);
  }
  return kept;
}

}  // namespace

SamplesTaken take_samples(ScheduleTurn& turn, std::span<const PostedSample> samples) {
  std::vector<PostedLoad>& posted = turn.head.posted;
  for (const PostedSample& sample : samples) {
    if (std::ranges::count(posted, sample.process, &PostedLoad::process) > 0) continue;
    if (posted.size() >= kMaxProcesses) {
      turn.store.fail(
          {Fault::Code::kTooLarge,
           "A schedule has load of at most " + std::to_string(kMaxProcesses) + " process types"});
      return {};
    }
    posted.push_back({sample.process});
  }
  std::uint32_t stored = 0;
  for (std::size_t place = 0; place < posted.size(); ++place)
    stored += take_samples_of(turn, place, samples);
  return {stored, static_cast<std::uint32_t>(samples.size()) - stored};
}

void clear_samples(ScheduleTurn& turn) {
  turn.head.posted.clear();
  turn.head.trend.reset();
  turn.store.erase({planned_windows_key(0), planned_windows_key(kMaxProcesses)});
}

std::vector<double> read_samples(ScheduleTurn& turn, std::size_t place) {
  std::vector<double> cells;
  turn.store.scan<LoadDay>({day_key(place, 0), planned_windows_key(place + 1)}, kKeptDays + 2,
                           [&](Key /*key*/, const LoadDay& day) {
                             cells.insert(cells.end(), day.cells.begin(), day.cells.end());
                             return true;
                           });
  return cells;
}

}  // namespace sumbucket
