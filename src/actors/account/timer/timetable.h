#pragma once

#include <map>
#include <span>

#include "actors/account/turn.h"
#include "ledger/event.h"

// How events for later are stored. A row is a few events of one request, with a timer for its
// earliest, and an index gives the rows of each id and group. So adding, releasing or cancelling an
// event touches a few small records, however many are waiting.
namespace sumbucket {

struct ScheduledEvent {
  std::uint64_t number = 0;
  Millis at_ms = 0;
  std::string_view line;  // As in Event.
  bool is_secret = false;

  Event event() const { return parse_event_lines(line).front(); }

  void fields(auto& field) {
    field(1, number);
    field(2, at_ms);
    field(3, line);
    field(4, is_secret);
    field.require(!line.empty());
  }
};

// Its key is the number of the last event that it began with.
struct TimetableRow {
  std::vector<ScheduledEvent> events;  // In order of time, and of number.
  Millis received_ms = 0;
  Millis timer_ms = 0;

  void fields(auto& field) {
    field(1, events);
    field(2, received_ms);
    field(3, timer_ms);
  }
};

// One turn's changes to them. Call `write` at the end, and check `store.ok()`.
class Timetable {
 public:
  explicit Timetable(Turn& turn) : turn_(turn) {}

  // Makes the reads that adding these will need.
  void prepare(std::span<const ScheduledEvent> events);
  // Whether an event with its id is waiting. Those from topics have ids of their own.
  bool has_id_of(const Event& event);
  void add(const ScheduledEvent& event);

  // The rows that may have these, in order. None, if any row may.
  std::optional<std::vector<Key>> rows_with(std::span<const Hash64> ids,
                                            std::span<const Hash64> groups);
  // None if it is gone, or is damaged, which is then noted.
  std::optional<TimetableRow> read(Key key);
  // Stores a row from which `taken` have been removed. Its timer may have fired.
  void rewrite(Key key, TimetableRow& row, std::span<const ScheduledEvent> taken, bool has_fired);

  void write();

 private:
  struct Entry {
    Hash64 name{};
    std::uint64_t row = 0;  // 0 stands for more rows than are listed.
    bool is_own_id = false;

    bool operator==(const Entry&) const = default;

    void fields(auto& field) {
      field(1, name);
      field(2, row);
      field(3, is_own_id);
    }
  };
  struct Shelf {
    std::vector<Entry> entries;
    bool is_changed = false;
  };

  Shelf& shelf_of(Hash64 name);
  std::vector<Entry> entries_of(std::span<const ScheduledEvent> events, std::uint64_t row) const;
  void put_row(TimetableRow& row);

  Turn& turn_;
  std::map<Key, Shelf> shelves_;
  std::vector<ScheduledEvent> added_;
};

}  // namespace sumbucket
