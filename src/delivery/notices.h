#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

// Telling the app what has happened. A notice is queued in the commit of what it tells.
namespace sumbucket {

inline constexpr std::size_t kMaxNotices = 200;
inline constexpr Millis kNoticeLifeMs = 3 * kDayMs;
// Longer than the 15 seconds that a webhook has to answer.
inline constexpr Millis kNoticeTimeoutMs = 17 * kSecondMs;

struct Notice {
  std::string subject;  // A later notice on the same subject replaces this one.
  std::string id;
  std::string json;  // Empty when nobody listens.
  Millis queued_ms = 0;

  void fields(auto& field) {
    field(1, "subject", subject);
    field(2, "id", id);
    field(3, "json", json);
    field(4, queued_ms);
  }
};

struct NoticeQueue {
  std::vector<Notice> notices;  // Oldest first, and delivered in that order.
  Millis due_ms = 0;            // The next attempt, or the end of a lease.
  std::uint32_t attempts = 0;

  bool empty() const { return notices.empty(); }
  // At the limit the oldest goes: nothing may fail because the app is not listening.
  void push(Notice notice, Millis now_ms);
  // Leases the oldest, if it is due.
  std::optional<Notice> claim(Millis now_ms);
  void settle(std::string_view id, bool was_delivered, Millis now_ms);
  Millis next_ms(Millis now_ms);

  void fields(auto& field) {
    field(1, notices);
    field(2, due_ms);
    field(3, attempts);
  }
};

}  // namespace sumbucket
