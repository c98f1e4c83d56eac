#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace sumbucket {

// How a kind departs from what its stream remembers. The numbers are stored.
enum class News : std::uint8_t {
  kNew,
  kWorse,  // It has a higher level than before.
  kBack,   // A failure, after a week without it.
  kSurge,
};

constexpr std::array<std::string_view, 4> names_of(News /*news*/) {
  return {"new", "worse", "back", "surge"};
}

struct SurgeRate {
  std::uint32_t count = 0;  // In its busiest minute, or hour.
  bool is_hourly = false;   // For a rise that is too slow to show in a minute.
  double usual_per_hour = 0;

  void fields(auto& field) {
    field(1, "count", count);
    field(2, "isHourly", is_hourly);
    field(3, "usualPerHour", usual_per_hour);
  }
};

// What a stream's memory says of one event of a recap, or of all on one line.
struct Novelty {
  std::optional<News> news;
  bool is_known = false;  // Its kind came before this message, and has not changed.
  bool is_routine = false;
  Millis absence_ms = 0;          // If it is back.
  std::optional<SurgeRate> rate;  // If it surges.

  // Another event joins the line, and is neither more nor less new.
  void join(const Novelty& other) {
    if (!news && other.news == News::kSurge) *this = other;
    is_known = is_known && other.is_known;
    is_routine = is_routine && other.is_routine;
  }
  // A surge is of a line's rate, and other news of each of its events.
  std::optional<News> change() const { return news == News::kSurge ? std::nullopt : news; }

  void fields(auto& field) {
    field(1, "news", news);
    field(2, "isKnown", is_known);
    field(3, "isRoutine", is_routine);
    field(4, "absenceMs", absence_ms);
    field(5, "rate", rate);
    field.require(news <= News::kSurge);
  }
};

}  // namespace sumbucket
