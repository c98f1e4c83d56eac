#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ledger/event_log.h"
#include "ledger/id_cache.h"

// How an account's ids are stored. They ride in the log row of their request, which costs no extra
// write, and are sealed into a segment now and then, so that waking reads few rows.
namespace sumbucket {

// The part that lives in the head record.
struct IdLedger {
  std::uint64_t sequence = 0;  // Counts the changes to the stored ids.
  Millis expires_ms = kNever;  // When the newest id does; kNever when none is stored.

  std::uint32_t segment_count = 0;
  std::uint64_t sealed_count = 0;

  // In each space that has unsealed ids, the key of the first row with some.
  std::vector<Key> unsealed_starts;
  std::uint64_t first_unsealed_sequence = 1;
  std::uint32_t unsealed_rows = 0;
  std::uint64_t unsealed_bytes = 0;
};

template <class Archive>
void fields(Archive& archive, IdLedger& ledger) {
  archive(ledger.sequence, ledger.expires_ms, ledger.segment_count, ledger.sealed_count,
          ledger.unsealed_starts, ledger.first_unsealed_sequence, ledger.unsealed_rows,
          ledger.unsealed_bytes);
}

// Brings `cached` in step with storage. False when the store is not `ok` afterwards.
bool load_ids(const IdLedger& ledger, Hash64 incarnation, Store& store, Millis now_ms,
              CachedIds& cached);

// Records that one request saw `ids`, which the caller has put in `cached.set`. Either seals, or
// returns the ids inside a row with no events yet, which the caller must write.
LogRow record_ids(IdLedger& ledger, Store& store, Millis now_ms, CachedIds& cached,
                  std::vector<Hash64> ids);

// Call for every log row written: all rows after the first unsealed one are read on waking.
void count_row(IdLedger& ledger, Key key, const LogRow& row, std::size_t bytes);

// Whether so many rows have gathered that the next request seals, even if it brings no ids.
bool must_seal(const IdLedger& ledger);

// Whether deleting these log rows would lose ids, unless they are sealed first.
bool holds_unsealed_ids(const IdLedger& ledger, KeyRange rows);

void seal_ids(IdLedger& ledger, Store& store, Millis now_ms, CachedIds& cached);

// Deletes everything once the newest id has expired.
void expire_ids(IdLedger& ledger, Store& store, Millis now_ms);

}  // namespace sumbucket
