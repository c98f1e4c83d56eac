#include "actors/account/choice/resorting.h"

#include <algorithm>
#include <map>
#include <utility>

#include "actors/account/choice/modes.h"
#include "actors/account/log/lanes.h"
#include "actors/account/log/log.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kRowsResortedPerTurn = 1000;

// The events of one row that go to one lane.
struct Move {
  std::vector<LoggedEvent> events;
  std::vector<Key> old_keys;
};

class Resorter {
 public:
  Resorter(Turn& turn, std::uint32_t lane_index)
      : turn_(turn),
        open_(turn.head.open_events(lane_index)),
        purpose_(turn.head.lanes[lane_index].purpose),
        stream_(turn.head.lanes[lane_index].name) {
    for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot)
      feed_ |= turn.channel(slot).is_feed && slot != open_.slot ? reader_bit(slot) : 0;
  }

  void sort_row(Key row_key, LogRow& row) {
    std::map<std::uint32_t, Move> moves;
    Key key = row_key - row.events.size();
    for (LoggedEvent& event : row.events) {
      if (!open_.keys().contains(++key) || !event.is_for(open_.slot)) continue;
      const std::optional<std::uint32_t> lane = lane_for(event);
      if (!lane) continue;
      moves[*lane].old_keys.push_back(key);
      LoggedEvent& moved = moves[*lane].events.emplace_back(event);
      moved.set_readers(reader_bit(open_.slot));
      moved.stream = stream_of(event);
      if ((event.readers() & feed_) != 0) moved.feed_key = key;
      event.set_readers(event.readers() ^ reader_bit(open_.slot));
    }
    if (!moves.empty()) turn_.store.put(row_key, row);
    for (const auto& [lane, move] : moves) put_in(lane, row.at_ms, move);
  }

  void finish() {
    const auto follow = [&](Key& key) {
      if (const auto moved = alert_keys_.find(key); moved != alert_keys_.end()) key = moved->second;
    };
    AlertStates& alerts = turn_.alerts(open_.slot);
    for (AlertStates::Latest& state : alerts.latest) follow(state.event);
    std::ranges::for_each(alerts.outdated, follow);
    turn_.head.lanes[open_.lane].open_bytes -= moved_.bytes;
    withdraw_from_lane(turn_, open_.lane, moved_.count);
  }

 private:
  std::string_view stream_of(const LoggedEvent& event) const {
    return event.stream.empty() ? stream_ : event.stream;
  }

  // None for one that stays, as it also does at the limit of streams.
  std::optional<std::uint32_t> lane_for(const LoggedEvent& event) {
    const Mode mode = mode_of(turn_, turn_.categories().of_type(event.type), open_.slot);
    if (mode == Mode::kOff || purpose_of(mode) == purpose_) return std::nullopt;
    return find_or_open_lane(turn_.head, stream_of(event), purpose_of(mode), open_.slot);
  }

  void put_in(std::uint32_t lane_index, Millis at_ms, const Move& move) {
    Lane& lane = turn_.head.lanes[lane_index];
    Bucket& bucket = lane.stream.bucket;
    const bool is_recap = lane.purpose == Lane::Purpose::kRecap;
    arrive(lane.stream, {turn_.now_ms, static_cast<std::uint32_t>(move.events.size())},
           is_recap ? turn_.policy_of(lane) : Policy{.max_wait_ms = 0});
    if (!is_recap) {
      bucket.reason = lane.is_digest() ? Reason::kDigest : Reason::kNow;
      bucket.promised = true;
    }
    bucket.opened_ms = std::min(bucket.opened_ms, at_ms);
    const Key first_key = turn_.head.open_events(lane_index).keys().to;
    for (std::size_t index = 0; index < move.events.size(); ++index) {
      const LoggedEvent& event = move.events[index];
      lane.open_bytes += event.stored_bytes();
      moved_.add(event.stored_bytes());
      if (event.role) alert_keys_[move.old_keys[index]] = first_key + index;
    }
    RecallNote none;
    append_to_log(turn_, turn_.head.log_of_lane(lane_index), at_ms, move.events, none);
  }

  Turn& turn_;
  EventRange open_;
  Lane::Purpose purpose_;
  std::string stream_;
  Readers feed_ = 0;
  Detail moved_;
  std::map<Key, Key> alert_keys_;
};

}  // namespace

void start_resorting(Turn& turn) {
  for (Lane& lane : turn.head.lanes) {
    if (lane.stream.bucket.count > 0 && !lane.is_urgent() &&
        lane.purpose != Lane::Purpose::kHeadsUp)
      lane.unsorted = 0;
  }
}

void resort(Turn& turn, std::uint32_t lane_index) {
  const EventRange open = turn.head.open_events(lane_index);
  KeyRange rows = open.keys();
  rows.from =
      std::max(rows.from, *std::exchange(turn.head.lanes[lane_index].unsorted, std::nullopt));
  if (rows.from >= rows.to || turn.tenant().is_unread) return;
  Resorter resorter(turn, lane_index);
  Key last = 0;
  const bool more =
      turn.store.scan_page<LogRow>(rows, kRowsResortedPerTurn, [&](Key key, LogRow& row) {
        resorter.sort_row(last = key, row);
        return true;
      });
  // A damaged row ends it, so that it delays nothing else.
  if (!turn.note_damage() && more) turn.head.lanes[lane_index].unsorted = last + 1;
  resorter.finish();
}

}  // namespace sumbucket
