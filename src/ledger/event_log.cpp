#include "ledger/event_log.h"

namespace sumbucket {

std::vector<ReadEvent> read_events(Store& store, const EventRange& range, std::uint64_t skip,
                                   std::uint32_t limit) {
  std::vector<ReadEvent> events;
  if (skip >= range.size() || limit == 0) return events;

  EventRange unread{range.lane, range.first + skip, range.end};
  std::size_t bytes = 0;
  const auto is_full = [&] { return events.size() >= limit || bytes >= kPageBytes; };
  const bool scanned = store.scan<LogRow>(unread.keys(), limit, [&](Key key, const LogRow& row) {
    const std::uint64_t row_end = number_of(key) + 1;
    if (row_end - unread.first > row.events.size()) return false;
    for (; unread.first < row_end && !is_full(); ++unread.first) {
      const LoggedEvent& event = row.events[row.events.size() - (row_end - unread.first)];
      events.push_back({unread.first - range.first, row.at_ms, event.json});
      bytes += event.json.size();
    }
    return !is_full();
  });
  if (scanned && !is_full() && unread.size() > 0) {
    store.fail(damaged(unread.keys().from, "is missing"));
  }
  return events;
}

}  // namespace sumbucket
