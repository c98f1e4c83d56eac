#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace sumbucket {

inline constexpr std::string_view kDefaultStream = "default";

// An event that the host has validated. Empty means absent.
struct Event {
  // What a report of an alert says. A repeat is one that its source has passed on before.
  // It goes on in news of a firing that was told, such as a reminder.
  enum class Firing : std::uint8_t { kNo, kBegins, kRepeats, kGoesOn };

  std::uint64_t position = 0;  // In its topic's backlog, when it comes from one.
  std::string_view id;
  std::string_view stream;
  std::string_view type;
  std::string_view email;
  bool urgent = false;
  std::string_view group;
  std::string_view actor;
  std::string_view fact_key;
  std::string_view fact_value;  // Canonical JSON: equal values have equal text.
  std::string_view brief;       // Shortened JSON to list it by, when `json` is long.
  std::string_view json;
  std::string_view alert;  // The alert whose state it reports. A newer report replaces it.
  Firing firing = Firing::kNo;
  Millis send_ms = 0;     // It waits until then.
  std::string_view line;  // All of the above, as it was given.

  bool is_from_topic() const { return !line.empty() && line.front() != '\t'; }
};

// One event a line, its fields in the order above and separated by tabs, as
// js/service/api/event-lines.ts writes them. The events point into `lines`.
std::vector<Event> parse_event_lines(std::string_view lines);
void append_event_lines(std::string_view lines, std::vector<Event>& events);

}  // namespace sumbucket
