#include "account/ingest.h"

#include <algorithm>

#include "account/sending.h"
#include "base/hash.h"

namespace sumbucket {
namespace {

// One stream's share of a request.
struct Intake {
  Arrival arrival{.count = 0};
  std::vector<LoggedEvent> events;
};

void adopt_address(Head& head, std::span<const Event> events, std::string_view own_address) {
  if (!head.address.empty()) return;
  const auto with_email =
      std::ranges::find_if(events, [](const Event& e) { return !e.email.empty(); });
  head.address = with_email != events.end() ? with_email->email : own_address;
  head.address_is_own_id = head.address == own_address;
}

std::optional<std::size_t> find_or_open_lane(Head& head, std::string_view name) {
  auto lane = std::ranges::find(head.lanes, name, &Lane::name);
  if (lane == head.lanes.end()) {
    lane = std::ranges::find(head.lanes, std::string_view(), &Lane::name);
    if (lane == head.lanes.end()) {
      if (head.lanes.size() == kMaxStreams) return std::nullopt;
      lane = head.lanes.emplace(lane);
    }
    lane->name = name;
  }
  return lane - head.lanes.begin();
}

void write_row(Turn& turn, Key key, LogRow& row) {
  count_row(turn.head.ids, key, row, turn.store.put(key, row));
  row = {.at_ms = turn.now_ms};
}

// `row` may bring the request's ids; it is left empty.
void append(Turn& turn, std::uint32_t lane_index, const Intake& intake, LogRow& row) {
  Lane& lane = turn.head.lanes[lane_index];
  std::size_t row_bytes = 0;
  for (const LoggedEvent& event : intake.events) {
    lane.open_totals.add(event.type);
    row.events.push_back(event);
    row_bytes += event.type.size() + event.json.size() + 8;
    if (row_bytes >= kRowFullBytes || &event == &intake.events.back()) {
      write_row(turn, key_of(log_space(lane_index), lane.next_event), row);
      row_bytes = 0;
    }
    ++lane.next_event;
  }
  Arrival arrival = intake.arrival;
  arrival.at_ms = turn.now_ms;
  arrive(lane.stream, arrival, turn.policy);
}

}  // namespace

IngestResult ingest(Turn& turn, std::span<const Event> events, std::string_view own_address) {
  Head& head = turn.head;
  CachedIds* known = nullptr;
  if (must_seal(head.ids) ||
      std::ranges::any_of(events, [](const Event& e) { return !e.id.empty(); })) {
    known = turn.ids();
    if (known == nullptr) return {};
  }
  // A deadline that has passed fires before these events arrive, however late its wake-up is.
  close_due_buckets(turn);
  adopt_address(head, events, own_address);

  IngestResult result{.has_address = !head.address.empty()};
  const std::uint64_t pending = pending_events(head);
  std::vector<Intake> intakes;
  std::vector<Hash64> seen_ids;
  for (std::uint32_t index = 0; index < events.size(); ++index) {
    const Event& event = events[index];
    const bool has_id = known != nullptr && !event.id.empty();
    const Hash64 id{has_id ? hash_of(event.id, static_cast<std::uint64_t>(head.incarnation)) : 0};
    if (has_id && known->set.contains(id, turn.now_ms)) {
      ++result.duplicates;
    } else {
      const bool has_room = pending + result.accepted < kMaxPendingEvents;
      const std::string_view stream = event.stream.empty() ? kDefaultStream : event.stream;
      const std::optional<std::size_t> lane =
          has_room ? find_or_open_lane(head, stream) : std::nullopt;
      if (!lane) {
        result.not_stored.push_back(index);
        if (!result.limit.empty()) continue;
        result.limit = has_room ? std::to_string(kMaxStreams) + " streams"
                                : std::to_string(kMaxPendingEvents) + " pending events";
        continue;
      }
      if (*lane >= intakes.size()) intakes.resize(*lane + 1);
      join(intakes[*lane].arrival, type_hash_of(event.type));
      intakes[*lane].events.push_back({event.type, event.json});
      ++result.accepted;
    }
    if (has_id) known->set.remember({seen_ids.emplace_back(id), turn.now_ms});
  }
  head.counters.accepted += result.accepted;
  head.counters.duplicates += result.duplicates;

  LogRow row{.at_ms = turn.now_ms};
  if (known != nullptr)
    row = record_ids(head.ids, turn.store, turn.now_ms, *known, std::move(seen_ids));
  for (std::uint32_t lane = 0; lane < intakes.size(); ++lane) {
    if (!intakes[lane].events.empty()) append(turn, lane, intakes[lane], row);
  }
  if (!row.ids.empty()) write_row(turn, key_of(kIdRowSpace, row.id_sequence), row);
  return result;
}

}  // namespace sumbucket
