#pragma once

#include <string>
#include <vector>

#include "recap/memory/memory.h"

namespace sumbucket {

// A remembered kind, as messages show it.
struct KindReport {
  std::uint32_t number = 0;
  std::string stream;
  std::string type;
  std::string pattern;
  bool has_text = false;
  std::optional<Level> level;
  std::uint64_t count = 0;
  Millis first_ms = 0;
  Millis last_ms = 0;
  bool is_routine = false;
  std::optional<News> news;  // The latest.
  Millis news_ms = kNever;
  std::optional<double> usual_per_hour;
  std::uint32_t peak_per_slot = 0;
  std::uint32_t peak_per_hour = 0;
  Bins days;
  Bins slots;

  void fields(auto& field) {
    field("number", number);
    field("stream", stream);
    field("type", type);
    field("pattern", pattern);
    field("hasText", has_text);
    field("level", level);
    field("count", count);
    field("firstAtMs", first_ms);
    field("lastAtMs", last_ms);
    field("isRoutine", is_routine);
    field("news", news);
    field("newsAtMs", nullable(news_ms));
    field("usualPerHour", usual_per_hour);
    field("peakPerFiveMinutes", peak_per_slot);
    field("peakPerHour", peak_per_hour);
    field("days", days);
    field("recent", slots);
  }
};

// Those with news in the last day first, and then the latest seen.
void append_reports(const Memory& memory, const std::string& stream, Millis now_ms,
                    std::vector<KindReport>& reports);

}  // namespace sumbucket
