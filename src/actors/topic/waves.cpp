#include "actors/topic/waves.h"

#include <algorithm>
#include <functional>
#include <map>

#include "actors/topic/backlog.h"
#include "actors/topic/rosters.h"
#include "base/hash.h"
#include "delivery/retry.h"

namespace sumbucket {
namespace {

// These bound the memory of one wave. Subscribers that do not fit stay due, for a later one.
constexpr std::size_t kMaxCursorsPerWave = 4;
constexpr std::size_t kWaveFullBytes = 4'000'000;

bool is_due(const TopicTurn& turn, const Subscriber& subscriber) {
  const Millis busy_ms = subscriber.busy_until_ms - turn.now_ms;
  return subscriber.cursor < turn.head.next_position &&
         (busy_ms <= 0 || busy_ms > kLongestBackOffMs);
}

std::optional<std::size_t> next_due_roster(TopicTurn& turn) {
  TopicHead& head = turn.head;
  for (std::size_t step = 0; step < head.rosters.size(); ++step) {
    const std::size_t index = (head.next_roster + step) % head.rosters.size();
    if (roster_due_ms(turn, head.rosters[index]) > turn.now_ms) continue;
    head.next_roster = static_cast<std::uint32_t>(index + 1);
    return index;
  }
  return std::nullopt;
}

void advance(Subscriber& subscriber, std::uint64_t cursor) {
  subscriber.cursor = cursor;
  subscriber.busy_until_ms = 0;
  subscriber.failures = 0;
  subscriber.error.clear();
}

std::string watched_lines(const Interests& filter, const BacklogSlice& slice) {
  std::string lines;
  for (const Event& event : slice.events) {
    if (watches(filter, event)) lines.append(event.line).push_back('\n');
  }
  return lines;
}

// Adds the subscribers that wait at one position, and returns how many bytes that took.
std::size_t add_deliveries(TopicTurn& turn, std::uint64_t cursor,
                           const std::vector<Subscriber*>& waiting, Wave& wave) {
  const BacklogSlice slice = read_backlog(turn, cursor);
  std::vector<const Interests*> filters;
  const std::size_t first_payload = wave.payloads.size();
  std::size_t payload_bytes = 0;
  for (Subscriber* subscriber : waiting) {
    auto same = std::ranges::find_if(
        filters, [&](const Interests* seen) { return *seen == subscriber->filter; });
    if (same == filters.end()) {
      if (payload_bytes >= kWaveFullBytes) continue;
      payload_bytes += wave.payloads.emplace_back(watched_lines(subscriber->filter, slice)).size();
      same = filters.insert(same, &subscriber->filter);
    }
    const std::size_t payload = first_payload + (same - filters.begin());
    if (wave.payloads[payload].empty()) {
      advance(*subscriber, slice.end);
    } else {
      subscriber->busy_until_ms = turn.now_ms + turn.lease_ms;
      wave.deliveries.push_back({subscriber->account, subscriber->address, payload, slice.end});
    }
  }
  return slice.bytes + payload_bytes;
}

void settle(TopicTurn& turn, Subscriber& subscriber, const Receipt& receipt) {
  // It may answer an attempt that a later one has overtaken.
  if (receipt.end <= subscriber.cursor) return;
  if (receipt.error.empty()) {
    ++turn.head.counters.deliveries;
    advance(subscriber, receipt.end);
  } else {
    subscriber.error = receipt.error;
    subscriber.busy_until_ms =
        turn.now_ms + back_off_ms(++subscriber.failures, hash_of(subscriber.account));
  }
}

}  // namespace

Wave start_wave(TopicTurn& turn) {
  TopicHead& head = turn.head;
  Wave wave;
  expire_recall(head.recall, turn.store, turn.now_ms, turn.retention_ms);
  trim_backlog(turn);
  const std::optional<std::size_t> index =
      head.wave_until_ms <= turn.now_ms ? next_due_roster(turn) : std::nullopt;
  std::optional<Roster> roster = index ? read_roster(turn, *index) : std::nullopt;
  if (!roster) return wave;

  // Those that keep up come first, so that one that lags delays no other.
  std::map<std::uint64_t, std::vector<Subscriber*>, std::greater<>> by_cursor;
  for (Subscriber& subscriber : *roster) {
    if (is_due(turn, subscriber)) by_cursor[subscriber.cursor].push_back(&subscriber);
  }
  std::size_t cursors = 0;
  std::size_t bytes = 0;
  for (const auto& [cursor, waiting] : by_cursor) {
    if (++cursors > kMaxCursorsPerWave || bytes >= kWaveFullBytes || !turn.store.ok()) break;
    bytes += add_deliveries(turn, cursor, waiting, wave);
  }
  write_roster(turn, *index, std::move(*roster));
  if (wave.deliveries.empty()) return wave;
  head.wave_until_ms = turn.now_ms + turn.lease_ms;
  ++head.waves_begun;
  return wave;
}

void settle_deliveries(TopicTurn& turn, Hash64 incarnation, std::span<const Receipt> receipts,
                       bool ends_wave) {
  if (incarnation != turn.head.incarnation) return;  // The topic was erased meanwhile.
  if (ends_wave) turn.head.wave_until_ms = 0;
  if (turn.head.rosters.empty()) return;
  // From the last roster to the first, so that writing one moves none that is still to come.
  std::map<std::size_t, std::vector<const Receipt*>, std::greater<>> by_roster;
  for (const Receipt& receipt : receipts)
    by_roster[roster_index_of(turn.head, receipt.account)].push_back(&receipt);
  for (const auto& [index, own] : by_roster) {
    std::optional<Roster> roster = read_roster(turn, index);
    if (!roster) continue;
    for (const Receipt* receipt : own) {
      if (Subscriber* subscriber = find_subscriber(*roster, receipt->account))
        settle(turn, *subscriber, *receipt);
    }
    write_roster(turn, index, std::move(*roster));
  }
}

}  // namespace sumbucket
