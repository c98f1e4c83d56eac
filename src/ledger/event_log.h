#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "ledger/fact_table.h"
#include "ledger/spaces.h"
#include "storage/store.h"

// A stream's events are numbered, and appended in rows: normally one row for each request.
// A row's key is the number of its last event, so a read that starts at any event finds its row.
namespace sumbucket {

// Events past this size start another row. With one more event and a note, a row is under 1 MB.
inline constexpr std::size_t kRowFullBytes = 650'000;

// One bit for each of an account's destinations, by its slot.
using Readers = std::uint16_t;
inline constexpr std::uint32_t kSlots = 11;
constexpr Readers reader_bit(std::uint32_t slot) { return static_cast<Readers>(1U << slot); }
constexpr bool has_reader(Readers readers, std::uint32_t slot) {
  return (readers & reader_bit(slot)) != 0;
}
inline constexpr Readers kAllReaders = (1U << kSlots) - 1;
inline constexpr std::uint32_t kEmailSlot = 0;
inline constexpr Readers kEmailReader = reader_bit(kEmailSlot);

void for_each_reader(Readers readers, auto visit) {
  for (std::uint32_t slot = 0; readers >> slot != 0; ++slot) {
    if (has_reader(readers, slot)) visit(slot);
  }
}

struct LoggedEvent {
  // What gives an event a place at the top of a recap. The numbers are stored.
  enum class Role : std::uint8_t { kUrgent, kAlert, kUrgentAlert };

  std::optional<Hash64> id;
  std::optional<Hash64> group;
  std::optional<Hash64> fact_key;
  std::string_view type;
  std::string_view actor;
  std::string_view brief;
  std::string_view json;  // Opaque to the core.
  std::optional<Role> role;
  std::optional<Readers> stored_readers;  // None for email alone.
  std::string_view stream;                // In a log that all streams share.
  std::optional<Key> feed_key;            // Of the feed's copy, if that is in another log.

  Readers readers() const { return is_cancelled() ? 0 : stored_readers.value_or(kEmailReader); }
  bool is_for(std::uint32_t slot) const { return has_reader(readers(), slot); }
  void set_readers(Readers readers) {
    stored_readers = readers == kEmailReader ? std::nullopt : std::optional(readers);
    if (readers == 0) *this = {};
  }

  // An event that is left with no reader is emptied, and keeps its number.
  bool is_cancelled() const { return json.empty(); }
  std::size_t stored_bytes() const {
    return type.size() + actor.size() + brief.size() + json.size() + 36;
  }

  void fields(auto& field) {
    field(1, id);
    field(2, group);
    field(3, fact_key);
    field(4, type);
    field(5, actor);
    field(6, brief);
    field(7, json);
    field(8, role);
    field(9, stored_readers);
    field(10, stream);
    field(11, feed_key);
  }
};

// What one request added to the actor's Recall. The sequence orders notes across streams.
struct RecallNote {
  std::uint64_t sequence = 0;
  std::vector<Hash64> ids;
  std::vector<Fact> facts;

  bool empty() const { return ids.empty() && facts.empty(); }
};

struct LogRow {
  Millis at_ms = 0;
  std::vector<LoggedEvent> events;
  RecallNote note;

  void fields(auto& field) {
    field(1, at_ms);
    field(2, events);
    field(3, note.sequence);
    field(4, note.ids);
    field(5, note.facts);
  }
};

// Events `first` up to, and without, `end`, as far as they are for one lane. It ends where a row
// does.
struct EventRange {
  std::uint32_t lane = 0;
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::uint32_t slot = 0;
  std::optional<std::uint32_t> other_log;  // Else the log has the lane's own number.

  std::uint32_t log() const { return other_log.value_or(lane); }
  std::uint64_t size() const { return end - first; }
  KeyRange keys() const { return {key_of(log_space(log()), first), key_of(log_space(log()), end)}; }
  EventRange part(std::uint64_t from, std::uint64_t to) const {
    return {lane, from, to, slot, other_log};
  }

  void fields(auto& field) {
    field(1, lane);
    field(2, first);
    field(3, end);
    field(4, slot);
    field(5, other_log);
    field.require(first <= end && end >> kNumberBits == 0 && slot < kSlots);
  }
};

// Reads one page of rows from the start of `unread`, and calls `visit(row, event)` on each event
// that is for its lane, until it returns false. `unread` then starts at the first event that was
// not taken. Check `store.ok()`: a missing row is reported there as damage.
template <class Visit>
void take_events(Store& store, EventRange& unread, std::uint32_t max_rows, Visit visit) {
  if (unread.size() == 0) return;
  bool stopped = false;
  bool has_gap = false;
  const std::size_t needs_before = store.needs().size();
  const bool more =
      store.scan_page<LogRow>(unread.keys(), max_rows, [&](Key key, const LogRow& row) {
        const std::uint64_t row_end = number_of(key) + 1;
        has_gap = row_end - unread.first > row.events.size();
        for (; !has_gap && unread.first < row_end; ++unread.first) {
          const LoggedEvent& event = row.events[row.events.size() - (row_end - unread.first)];
          stopped = event.is_for(unread.slot) && !visit(row, event);
          if (stopped) break;
        }
        return !stopped && !has_gap;
      });
  const bool was_read = store.needs().size() == needs_before;
  if (was_read && (has_gap || (!stopped && !more && unread.size() > 0))) {
    store.fail(damaged(unread.keys().from, "is missing"));
  }
}

}  // namespace sumbucket
