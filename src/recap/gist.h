#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/json.h"
#include "kinds/kinds.h"
#include "ledger/event_log.h"

namespace sumbucket {

// In order of severity. The numbers are stored.
enum class Level : std::uint8_t { kDebug, kInfo, kWarning, kError, kCritical };

constexpr std::array<std::string_view, 5> names_of(Level /*level*/) {
  return {"debug", "info", "warning", "error", "critical"};
}

// What senders call the levels, in lower case: syslog's words and those of common loggers.
inline constexpr std::array<std::pair<std::string_view, Level>, 15> kLevelWords{{
    {"trace", Level::kDebug},
    {"debug", Level::kDebug},
    {"info", Level::kInfo},
    {"notice", Level::kInfo},
    {"warn", Level::kWarning},
    {"warning", Level::kWarning},
    {"err", Level::kError},
    {"error", Level::kError},
    {"severe", Level::kError},
    {"crit", Level::kCritical},
    {"critical", Level::kCritical},
    {"fatal", Level::kCritical},
    {"alert", Level::kCritical},
    {"emerg", Level::kCritical},
    {"emergency", Level::kCritical},
}};

std::optional<Level> level_named(std::string_view word);

// Whether it has an English word of failure.
bool sounds_bad(std::string_view title);

// The words of an event. They are read from its JSON when they are needed, not as it is taken in.
class Gist {
 public:
  Gist(std::string_view type, std::string_view json);
  explicit Gist(const LoggedEvent& event) : Gist(event.type, event.json) {}

  // Empty unless the event has text under that name. It lives as long as this does.
  std::string_view text(std::string_view name) const {
    return document_.root().member(name).text();
  }
  bool is_urgent() const { return document_.root().member("urgent").boolean(); }
  const Titled& titled() const { return titled_; }
  std::optional<Level> level() const { return level_; }

 private:
  JsonDocument document_;
  std::optional<Level> level_;
  Titled titled_;
};

}  // namespace sumbucket
