#include "actors/account/views/pending.h"

#include "actors/account/choice/modes.h"
#include "actors/account/memory/memories.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kMaxDraftedEvents = 10'000;

}  // namespace

PendingPage list_pending(Turn& turn, const PendingQuery& query) {
  PendingPage page;
  if (!turn.require_existing()) return page;
  std::size_t bytes = 0;
  for (EventRange unread : turn.head.pending_ranges(kEmailSlot)) {
    if (unread.keys().to <= query.from) continue;
    if (unread.keys().from < query.from) unread.first = number_of(query.from);
    if (page.events.size() < query.limit && bytes < kPageBytes / 2) {
      take_events(turn.store, unread, query.limit,
                  [&](const LogRow& row, const LoggedEvent& event) {
                    if (page.events.size() == query.limit) return false;
                    page.events.push_back({row.at_ms, event.json});
                    bytes += event.json.size();
                    return true;
                  });
    }
    if (unread.size() == 0) continue;
    page.next = unread.keys().from;
    break;
  }
  return page;
}

Draft draft_pending(Turn& turn, const std::optional<std::string>& stream) {
  if (!turn.require_existing()) return {};
  std::vector<std::pair<Millis, LoggedEvent>> events;
  std::optional<std::uint32_t> lane;
  for (EventRange unread : turn.head.pending_ranges(turn.head.main_slot())) {
    const std::string& name = turn.head.lanes[unread.lane].name;
    if (turn.head.lanes[unread.lane].is_transactional() || stream.value_or(name) != name ||
        lane.value_or(unread.lane) != unread.lane)
      continue;
    lane = unread.lane;
    take_events(turn.store, unread, kMaxDraftedEvents,
                [&](const LogRow& row, const LoggedEvent& event) {
                  events.emplace_back(row.at_ms, event);
                  return events.size() < kMaxDraftedEvents;
                });
    if (unread.size() > 0) break;
  }
  if (events.empty()) {
    if (turn.store.ok())
      turn.store.fail({Fault::Code::kConflict, "Nothing is pending: give events instead"});
    return {};
  }
  Digest digest = Digest::of({}, events.front().first, events.back().first);
  for (const auto& [at_ms, event] : events) learn_event(digest, event);
  finish_learning(digest);
  ActorSet actors;
  Recollection recollection =
      recollect(turn, turn.head.lanes[*lane], events.front().first, events.back().first);
  for (; !digest.is_done; finish_count(digest, actors)) {
    for (const auto& [at_ms, event] : events)
      digest_event(digest, at_ms, event, events.size() == 1, actors, recollection);
  }
  Email email{.stream = turn.head.lanes[*lane].name,
              .count = events.size(),
              .totals = digest.totals,
              .oldest_ms = digest.oldest_ms,
              .newest_ms = digest.newest_ms};
  Draft draft{
      .email = std::move(email), .digest = std::move(digest), .recipient = turn.recipient()};
  describe_categories(turn, turn.head.lanes[*lane], draft);
  return draft;
}

}  // namespace sumbucket
