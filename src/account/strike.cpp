#include "account/strike.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kRowsPerTurn = 10'000;

void remember_fate(Turn& turn, const std::vector<Hash64>& ids, Fate fate) {
  Recall* recall = ids.empty() || !turn.store.ok() ? nullptr : turn.recall();
  if (recall == nullptr) return;
  RecallNote note;
  for (const Hash64 id : ids) {
    // One that is no longer remembered must not push out one that is.
    if (recall->ids.find(id, turn.now_ms) != nullptr)
      recall->ids.remember({note.ids.emplace_back(with_fate(id, fate)), turn.now_ms});
  }
  RecallLedger& ledger = turn.head.recall;
  put_note(ledger, turn.store, turn.now_ms,
           record_note(ledger, turn.store, turn.now_ms, *recall, std::move(note)));
}

}  // namespace

Struck strike_events(Turn& turn, KeyRange rows, Fate fate,
                     const std::function<bool(const LoggedEvent&)>& selected) {
  Struck struck;
  std::vector<Hash64> ids;
  Key last = 0;
  const bool more = turn.store.scan_page<LogRow>(rows, kRowsPerTurn, [&](Key key, LogRow& row) {
    const std::uint64_t before = struck.count;
    for (LoggedEvent& event : row.events) {
      if (event.is_cancelled() || !selected(event)) continue;
      if (event.id) ids.push_back(*event.id);
      ++struck.count;
      struck.bytes += event.stored_bytes();
      event = {};
    }
    if (struck.count > before) turn.store.put(key, row);
    last = key;
    return true;
  });
  if (more) struck.next = last + 1;
  remember_fate(turn, ids, fate);
  return struck;
}

}  // namespace sumbucket
