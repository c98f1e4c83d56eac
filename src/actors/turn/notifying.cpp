#include "actors/turn/notifying.h"

namespace sumbucket {

void send_notice(NoticeQueue& queue, Context& context, std::string_view channel,
                 std::string_view settle_operation) {
  const std::optional<Notice> notice = queue.claim(context.input.now_ms);
  if (!notice) return;
  context.start({.deliver = Deliver{channel, context.frame.add(notice->json), queue.attempts + 1},
                 .onward = message_of(settle_operation, notice->id),
                 .timeout_ms = kNoticeTimeoutMs,
                 .failure_event = "notice-failed"});
}

void settle_notice(NoticeQueue& queue, const Context& context, std::string_view id) {
  queue.settle(id, !context.answer<Nothing>().fault, context.input.now_ms);
}

}  // namespace sumbucket
