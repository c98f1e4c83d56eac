#include "actors/account/views/lookup.h"

#include <algorithm>

#include "actors/account/timer/retention.h"
#include "actors/account/views/history.h"
#include "actors/account/views/later.h"
#include "actors/account/wait/waiting.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kRowsPerTurn = 10'000;
constexpr std::uint32_t kEmailsPerRead = 2000;

// In the order of Fate. An event that was logged, and is no longer, has lost its details.
constexpr std::array<std::string_view, 8> kFateNames{
    "forgotten", "unchanged", "cancelled", "muted", "unsubscribed", "suppressed", "seen"};

// None for an event whose retention has ended.
std::optional<EventProgress> progress_in(Turn& turn, std::uint32_t lane_index,
                                         std::uint64_t number) {
  const Lane& lane = turn.head.lanes[lane_index];
  EventProgress progress{.destination = turn.head.destinations[lane.slot].name,
                         .state = name_of(Email::State::kPending),
                         .slot = lane.slot};
  if (number >= lane.first_open_event) {
    // Its bucket waits for the email before it.
    const OutboxEntry* ahead = unsettled_of(turn.head.outbox, lane_index);
    progress.wait = wait_of(turn, lane);
    if (ahead != nullptr && wait_of(turn, *ahead).until_ms > progress.wait.until_ms)
      progress.wait = wait_of(turn, *ahead);
    return progress;
  }
  turn.store.scan<Email>(whole_space(kEmailSpace), kEmailsPerRead, [&](Key key, Email& email) {
    const EventRange& events = email.events;
    if (events.lane != lane_index || number < events.first || number >= events.end) return true;
    if (!is_past_retention(turn, email)) progress.email = as_of_now(turn, key, std::move(email));
    return false;
  });
  if (!progress.email) return std::nullopt;
  // The slot may have gone to another destination since.
  progress.destination = progress.email->email.destination;
  progress.state = name_of(progress.email->email.state);
  if (const OutboxEntry* entry = find_entry(turn.head.outbox, progress.email->number))
    progress.wait = wait_of(turn, *entry);
  return progress;
}

bool tells_of(const EventHistory& history, std::uint32_t slot) {
  return std::ranges::count(history.destinations, slot, &EventProgress::slot) > 0;
}

bool is_complete(const Head& head, const EventHistory& history) {
  for (std::uint32_t slot = 0; slot < head.destinations.size(); ++slot) {
    if (head.takes_events(slot) && !tells_of(history, slot)) return false;
  }
  return !history.destinations.empty();
}

// Returns whether the row had anything to add.
bool add_row(Turn& turn, Key key, const LogRow& row, Hash64 id, EventHistory& history) {
  const auto event = std::ranges::find(row.events, id, &LoggedEvent::id);
  if (event == row.events.end()) return false;
  const std::uint64_t number = number_of(key) + 1 - (row.events.end() - event);
  const std::size_t known = history.destinations.size();
  for (std::uint32_t index = 0; index < turn.head.lanes.size(); ++index) {
    const Lane& lane = turn.head.lanes[index];
    if (!turn.head.reads(index, log_of(key)) || !event->is_for(lane.slot) ||
        tells_of(history, lane.slot))
      continue;
    std::optional<EventProgress> progress = progress_in(turn, index, number);
    if (!progress) continue;
    if (history.destinations.empty())
      history = {.at_ms = row.at_ms,
                 .json = std::string(event->json),
                 .stream = event->stream.empty() ? lane.name : event->stream};
    history.destinations.insert(
        std::ranges::upper_bound(history.destinations, lane.slot, {}, &EventProgress::slot),
        std::move(*progress));
  }
  return history.destinations.size() > known;
}

// Returns whether there are more pages to read.
bool search_page(Turn& turn, Hash64 id, LookupRequest& request, EventHistory& history) {
  for (const Key key : request.rows) {
    if (const std::optional<LogRow> row = turn.store.get<LogRow>(key))
      add_row(turn, key, *row, id, history);
  }
  const KeyRange logs{std::max(request.from, key_of(log_space(0), 0)), kEndKey};
  const bool more = turn.store.scan_page<LogRow>(logs, kRowsPerTurn, [&](Key key, LogRow& row) {
    request.from = key + 1;
    if (add_row(turn, key, row, id, history)) request.rows.push_back(key);
    return !is_complete(turn.head, history) && turn.store.ok();
  });
  return more && !is_complete(turn.head, history);
}

}  // namespace

std::optional<EventHistory> look_up_event(Turn& turn, LookupRequest& request) {
  EventHistory history;
  const Recall* recall = turn.require_existing() ? turn.recall() : nullptr;
  const std::optional<Hash64> hash = turn.hash(request.id);
  if (recall == nullptr || !hash) return history;
  if (std::optional<ListedForLater> later = find_scheduled(turn, *hash))
    return {{"scheduled",
             later->received_ms,
             std::move(later->json),
             later->stream,
             {},
             later->send_ms}};
  const Sighting* seen = recall->ids.find(*hash, turn.now_ms);
  const bool may_be_logged = seen == nullptr || fate_of(seen->id) == Fate::kLogged;
  if (may_be_logged && search_page(turn, *hash, request, history)) return std::nullopt;
  if (!history.destinations.empty()) {
    history.state = history.destinations.front().state;
  } else if (seen != nullptr) {
    history = {kFateNames[static_cast<std::size_t>(fate_of(seen->id))], seen->at_ms};
  } else if (turn.store.ok()) {
    turn.store.fail({Fault::Code::kNotFound, "No such event, or its retention has ended"});
  }
  return history;
}

}  // namespace sumbucket
