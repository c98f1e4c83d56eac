
#include "actors/account/send/telling.h"
#include "actors/turn/notifying.h"
#include "base/iso_time.h"

namespace sumbucket {
namespace {

// `write_data` adds to what all such notices say.
void tell(Turn& turn, std::string_view type, std::uint32_t slot, std::uint64_t number,
          const std::function<void(MessageWriter&)>& write_data) {
  if (!turn.deployment.reports_deliveries) return;
  const Destination& destination = turn.head.destinations[slot];
  const std::string id = "msg_" + std::to_string(static_cast<std::uint64_t>(turn.random)) + "_" +
                         std::to_string(number);
  MessageWriter field;
  field.json.begin_object();
  field("id", id);
  field("timestamp", iso_text(turn.now_ms));
  field("type", type);
  field.json.name("data");
  field.json.begin_object();
  field("account", turn.account);
  field("destination", destination.name);
  field("channel", destination.endpoint.channel);
  write_data(field);
  field.json.end_object();
  field.json.end_object();
  turn.notices().push({id, id, field.json.json()}, turn.now_ms);
}

}  // namespace

void tell_of_email(Turn& turn, std::uint64_t number, const Email& email) {
  const bool was_sent = email.state == Email::State::kSent;
  tell(turn, was_sent ? "delivery.sent" : "delivery.failed",
       turn.head.lanes[email.events.lane].slot, number, [&](MessageWriter& field) {
         field("number", number);
         field("to", email.address);
         field("stream", email.stream);
         field("count", email.count);
         field("reason", name_of(email.reason));
         field("provider", email.tries.empty() ? std::string() : email.tries.back().provider);
         field("error", nullable(email.error));
       });
}

void tell_of_stop(Turn& turn, std::uint32_t slot) {
  tell(turn, "destination.stopped", slot, 0,
       [&](MessageWriter& field) { field("error", turn.head.destinations[slot].last_error); });
}

Millis next_notice_ms(Turn& turn) {
  return turn.head.notices.is_open() ? turn.notices().next_ms(turn.now_ms)
                                     : turn.head.timers.at_ms(Job::kNotify);
}

void notify(Turn& turn, Context& context) {
  send_notice(turn.notices(), context, kDeliveryNotices, "settleNotice");
}

void on_settle_notice(Turn& turn, Context& context, std::string& id) {
  settle_notice(turn.notices(), context, id);
}

void announce_feed(Context& context) {
  context.start({.deliver = Deliver{"feed-changed", context.frame.add("")},
                 .failure_event = "feed-not-announced"});
}

}  // namespace sumbucket
