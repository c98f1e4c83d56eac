#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ledger/event_log.h"
#include "ledger/recall.h"

// How an actor's Recall is stored. Each request's note rides in its log row, which costs no extra
// write. Now and then the notes are sealed into segments, so that waking reads few rows.
namespace sumbucket {

struct Segments {
  std::uint32_t count = 0;
  std::uint64_t bytes = 0;
  Millis newest_ms = kNever;  // Of all entries, sealed or not; kNever when none is stored.

  void fields(auto& field) {
    field(1, count);
    field(2, bytes);
    field(3, newest_ms);
  }
};

// The part that lives in the head record.
struct RecallLedger {
  std::uint64_t sequence = 0;  // Counts the changes to what is stored.
  Segments ids;
  Segments facts;

  // In each space that has unsealed notes, the key of the first row with one.
  std::vector<Key> unsealed_starts;
  std::uint32_t unsealed_notes = 0;
  std::uint32_t unsealed_rows = 0;
  std::uint64_t unsealed_bytes = 0;

  void fields(auto& field) {
    field(1, sequence);
    field(2, ids);
    field(3, facts);
    field(4, unsealed_starts);
    field(5, unsealed_notes);
    field(6, unsealed_rows);
    field(7, unsealed_bytes);
  }
};

// Rebuilds `recall` from storage. False, leaving it alone, when the store is not `ok` afterwards.
bool load_recall(const RecallLedger& ledger, Store& store, Millis now_ms, Recall& recall);

// Records a request's note, whose contents the caller has put in `recall`. Either seals, and
// returns an empty note, or returns the note for the caller to write in a row.
RecallNote record_note(RecallLedger& ledger, Store& store, Millis now_ms, Recall& recall,
                       RecallNote note);

// Writes any log row: all rows after the first unsealed one are read on waking, so they count.
void put_row(RecallLedger& ledger, Store& store, Key key, LogRow& row);

// Writes a note that has no events to ride with.
void put_note(RecallLedger& ledger, Store& store, Millis now_ms, RecallNote note);

// Whether so many rows have gathered that the next request seals, even if it brings no note.
bool must_seal(const RecallLedger& ledger);

// Whether deleting these log rows would lose notes, unless they are sealed first.
bool has_unsealed_notes(const RecallLedger& ledger, KeyRange rows);

void seal(RecallLedger& ledger, Store& store, Millis now_ms, Recall& recall);

// When `expire_recall` next has work; kNever when nothing is stored.
Millis recall_expiry_ms(const RecallLedger& ledger, Millis retention_ms);
Millis facts_expiry_ms(const RecallLedger& ledger, Millis retention_ms);

// Deletes all ids, or all facts, once the newest of them has expired.
void expire_recall(RecallLedger& ledger, Store& store, Millis now_ms, Millis retention_ms);

}  // namespace sumbucket
