#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "ledger/spaces.h"
#include "storage/store.h"

// A stream's events are numbered, and appended in rows: normally one row for each request.
// A row's key is the number of its last event, so a read that starts at any event finds its row.
namespace sumbucket {

// Events past this size start another row. With one more event and the ids, a row is under 1 MB.
inline constexpr std::size_t kRowFullBytes = 800'000;

struct LoggedEvent {
  std::string_view type;
  std::string_view json;  // Opaque to the core.
};

struct LogRow {
  Millis at_ms = 0;
  std::vector<LoggedEvent> events;
  // The request's ids, until they are sealed. The sequence orders rows across streams.
  std::uint64_t id_sequence = 0;
  std::vector<Hash64> ids;
};

template <class Archive>
void fields(Archive& archive, LoggedEvent& event) {
  archive(event.type, event.json);
}

template <class Archive>
void fields(Archive& archive, LogRow& row) {
  archive(row.at_ms, row.events, row.id_sequence, row.ids);
}

// Events `first` up to, and without, `end`, of one lane. It starts and ends where rows do.
struct EventRange {
  std::uint32_t lane = 0;
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - first; }
  KeyRange keys() const { return {key_of(log_space(lane), first), key_of(log_space(lane), end)}; }
};

template <class Archive>
void fields(Archive& archive, EventRange& range) {
  archive(range.lane, range.first, range.end);
  archive.require(range.first <= range.end);
}

struct ReadEvent {
  std::uint64_t index = 0;  // Within the range that was read.
  Millis at_ms = 0;
  std::string_view json;
};

// Up to `limit` events of `range` from index `skip`, and fewer when they would pass kPageBytes.
// Check `store.ok()`: a missing row is reported there as damage.
std::vector<ReadEvent> read_events(Store& store, const EventRange& range, std::uint64_t skip,
                                   std::uint32_t limit);

}  // namespace sumbucket
