#include "actors/account/views/later.h"

#include <algorithm>

#include "actors/account/send/transactional.h"
#include "actors/account/timer/timetable.h"

namespace sumbucket {
namespace {

ListedForLater listed(const Turn& turn, const TimetableRow& row, const ScheduledEvent& scheduled) {
  const Event event = scheduled.event();
  const bool is_secret = scheduled.is_secret || turn.tenant().is_unread ||
                         turn.categories().is_transactional(event.type);
  return {row.received_ms, scheduled.at_ms,
          is_secret ? without_secrets(event.json) : std::string(event.json),
          event.stream.empty() ? kDefaultStream : event.stream};
}

}  // namespace

ScheduledPage list_scheduled(Turn& turn, const PendingQuery& query) {
  ScheduledPage page;
  KeyRange keys = whole_space(kTimetableSpace);
  if (!turn.require_existing() || query.from >= keys.to - keys.from) return page;
  keys.from += query.from;
  Key last = 0;
  const bool more = turn.store.scan_page<TimetableRow>(
      keys, query.limit + 1, [&](Key key, const TimetableRow& row) {
        for (const ScheduledEvent& event : row.events) {
          if (event.number < query.from) continue;
          if (page.events.size() == query.limit) {
            page.next = event.number;
            return false;
          }
          page.events.push_back(listed(turn, row, event));
        }
        last = key;
        return true;
      });
  if (more && !page.next) page.next = number_of(last) + 1;
  return page;
}

std::optional<ListedForLater> find_scheduled(Turn& turn, Hash64 id) {
  if (turn.head.scheduled_count() == 0) return std::nullopt;
  Timetable timetable(turn);
  for (const Key key : timetable.rows_with({&id, 1}, {}).value_or(std::vector<Key>())) {
    const std::optional<TimetableRow> row = timetable.read(key);
    if (!row) continue;
    for (const ScheduledEvent& event : row->events) {
      if (turn.hash(event.event().id) == id) return listed(turn, *row, event);
    }
  }
  return std::nullopt;
}

}  // namespace sumbucket
