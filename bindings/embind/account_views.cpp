#include "account_views.h"

namespace sumbucket::js {
namespace {

val optional_number(const std::optional<std::uint64_t>& number) {
  return number ? Value(*number).js : val::null();
}

val series_to_js(const Series& series) {
  val samples = val::array();
  for (unsigned i = 0; i < series.size(); ++i) samples.set(i, series.sample(i).count);
  const Sample newest = series.size() > 0 ? series.sample(series.size() - 1) : Sample{};
  return object({{"samples", samples},
                 {"current", series.open_count()},
                 {"speed", newest.speed},
                 {"acceleration", newest.acceleration}});
}

val stream_to_js(const StreamStatus& stream) {
  return object({{"name", stream.name},
                 {"pending", stream.pending},
                 {"rate", stream.events_per_minute},
                 {"bucketSize", stream.bucket_size},
                 {"nextSendAtMs", instant(stream.next_send_ms)},
                 {"reason", stream.reason},
                 {"error", optional_text(stream.error)},
                 {"series", series_to_js(stream.series)}});
}

val email_to_js(std::uint64_t number, const Email& email) {
  const auto total = [](const TypeTotal& type) {
    return object({{"type", type.type}, {"count", type.count}});
  };
  return object({{"number", number},
                 {"stream", email.stream},
                 {"state", name_of(email.state)},
                 {"reason", name_of(email.reason)},
                 {"count", email.events.size()},
                 {"types", array(email.totals.ranked(), total)},
                 {"otherCount", email.totals.other()},
                 {"oldestAtMs", email.oldest_ms},
                 {"newestAtMs", email.newest_ms},
                 {"settledAtMs", instant(email.settled_ms)},
                 {"address", optional_text(email.address)},
                 {"edition", email.edition},
                 {"attempts", email.attempts},
                 {"error", optional_text(email.error)}});
}

val events_to_js(const std::vector<ReadEvent>& events) {
  return array(events, [](const ReadEvent& event) {
    return object({{"index", event.index}, {"atMs", event.at_ms}, {"json", event.json}});
  });
}

val recipient_to_js(const Head& head) {
  return object({{"address", optional_text(head.address)},
                 {"incarnation", static_cast<std::uint64_t>(head.incarnation)}});
}

}  // namespace

val to_js(const Turn& turn, const AccountStatus& status) {
  const Head& head = turn.head;
  const Counters& counters = head.counters;
  return object({{"address", optional_text(head.address)},
                 {"policy", to_js(turn.policy)},
                 {"pending", status.pending},
                 {"nextSendAtMs", instant(status.next_send_ms)},
                 {"counters", object({{"accepted", counters.accepted},
                                      {"emailed", counters.emailed},
                                      {"pending", status.pending},
                                      {"failed", counters.failed},
                                      {"expired", counters.expired},
                                      {"duplicates", counters.duplicates},
                                      {"emails", counters.emails}})},
                 {"lastError", optional_text(head.last_error)},
                 {"lastErrorAtMs", instant(head.last_error_ms)},
                 {"streams", array(status.streams, stream_to_js)}});
}

val to_js(const Turn& turn, const Draft& draft) {
  return object({{"recipient", recipient_to_js(turn.head)},
                 {"email", email_to_js(draft.number, draft.email)},
                 {"first", events_to_js(draft.first)},
                 {"newest", events_to_js(draft.newest)}});
}

val to_js(const Turn& turn, std::uint64_t number, const EventPage& page) {
  return object({{"recipient", recipient_to_js(turn.head)},
                 {"email", email_to_js(number, page.email)},
                 {"events", events_to_js(page.events)},
                 {"next", optional_number(page.next)}});
}

val to_js(const EmailPage& page) {
  const auto email = [](const NumberedEmail& item) { return email_to_js(item.number, item.email); };
  return object({{"emails", array(page.emails, email)}, {"before", optional_number(page.before)}});
}

val to_js(const TracePage& page) {
  const auto row = [](const TraceRow& item) {
    return object({{"atMs", item.at_ms}, {"stream", item.stream}, {"type", item.type}});
  };
  return object({{"rows", array(page.rows, row)}, {"next", optional_number(page.next)}});
}

}  // namespace sumbucket::js
