#include "delivery/notices.h"

#include <algorithm>

#include "delivery/retry.h"

namespace sumbucket {

void NoticeQueue::push(Notice notice, Millis now_ms) {
  if (notice.json.empty()) return;
  std::erase_if(notices, [&](const Notice& old) { return old.subject == notice.subject; });
  if (notices.size() >= kMaxNotices) notices.erase(notices.begin());
  notice.queued_ms = now_ms;
  notices.push_back(std::move(notice));
}

std::optional<Notice> NoticeQueue::claim(Millis now_ms) {
  while (!notices.empty() && notices.front().queued_ms + kNoticeLifeMs <= now_ms)
    notices.erase(notices.begin());
  if (notices.empty() || due_ms > now_ms) return std::nullopt;
  constexpr Millis kSettlingMs = 3 * kSecondMs;
  due_ms = now_ms + kNoticeTimeoutMs + kSettlingMs;
  return notices.front();
}

void NoticeQueue::settle(std::string_view id, bool was_delivered, Millis now_ms) {
  if (was_delivered) {
    if (!notices.empty() && notices.front().id == id) notices.erase(notices.begin());
    attempts = 0;
    due_ms = 0;
  } else {
    due_ms = now_ms + back_off_ms(++attempts, hash_of(id));
  }
}

Millis NoticeQueue::next_ms(Millis now_ms) {
  // A longer wait than any that is set means that the clock stepped back.
  due_ms = std::min(due_ms, now_ms + kLongestBackOffMs);
  return notices.empty() ? kNever : std::max(due_ms, now_ms);
}

}  // namespace sumbucket
