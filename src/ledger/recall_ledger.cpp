#include "ledger/recall_ledger.h"

#include <algorithm>
#include <map>

namespace sumbucket {
namespace {

// Past any of these, the notes are sealed. They bound what a wake-up reads, and a note's size.
constexpr std::uint32_t kSealRows = 256;
constexpr std::uint64_t kSealRowBytes = 3'000'000;
constexpr std::size_t kSealIds = 4096;
constexpr std::size_t kSealFactBytes = 200'000;

constexpr std::uint32_t kMaxSegments = 64;
constexpr std::size_t kSegmentFullBytes = 800'000;
constexpr std::size_t kSightingBytes = 17;
constexpr std::size_t kFactOverheadBytes = 21;

std::size_t stored_bytes(const Sighting& /*sighting*/) { return kSightingBytes; }
std::size_t stored_bytes(const Fact& fact) { return fact.bytes() + kFactOverheadBytes; }

template <class Entry>
std::size_t total_bytes(const std::vector<Entry>& entries) {
  std::size_t bytes = 0;
  for (const Entry& entry : entries) bytes += stored_bytes(entry);
  return bytes;
}

void erase_segments(Segments& segments, Space space, Store& store) {
  if (segments.count > 0) store.erase(whole_space(space));
  segments.count = 0;
  segments.bytes = 0;
}

// Appends `unsealed`; or, once much of what is stored is outdated, replaces it all with `live()`.
// Waiting until half is outdated keeps the cost for each entry constant.
template <class Entry, class Live>
void seal_entries(Segments& segments, Space space, Store& store, std::vector<Entry>& unsealed,
                  std::size_t live_bytes, Live live) {
  std::vector<Entry> entries = std::exchange(unsealed, std::vector<Entry>());
  if (segments.bytes > 2 * live_bytes + kSegmentFullBytes || segments.count >= kMaxSegments) {
    erase_segments(segments, space, store);
    entries = live();
  }
  std::vector<Entry> segment;
  std::size_t bytes = 0;
  for (Entry& entry : entries) {
    const bool is_last = &entry == &entries.back();
    bytes += stored_bytes(entry);
    segment.push_back(std::move(entry));
    if (bytes < kSegmentFullBytes && !is_last) continue;
    store.put(key_of(space, segments.count++), segment);
    segments.bytes += std::exchange(bytes, 0);
    segment.clear();
  }
}

template <class Entry>
std::vector<std::vector<Entry>> read_segments(const Segments& segments, Space space, Store& store) {
  std::vector<std::vector<Entry>> found;
  if (segments.count == 0) return found;
  store.scan<std::vector<Entry>>(whole_space(space), 2 * kMaxSegments, [&](Key, auto& segment) {
    found.push_back(std::move(segment));
    return true;
  });
  return found;
}

void release_unsealed_rows(RecallLedger& ledger, Store& store) {
  if (has_unsealed_notes(ledger, whole_space(kNoteRowSpace)))
    store.erase(whole_space(kNoteRowSpace));
  ledger.unsealed_starts.clear();
  ledger.unsealed_notes = 0;
  ledger.unsealed_rows = 0;
  ledger.unsealed_bytes = 0;
}

void add_unsealed(Recall& recall, const RecallNote& note, Millis at_ms) {
  for (const Hash64 id : note.ids) recall.unsealed_ids.push_back({id, at_ms});
  recall.unsealed_facts.insert(recall.unsealed_facts.end(), note.facts.begin(), note.facts.end());
}

Millis end_of(const Segments& segments, Millis lifetime_ms) {
  return segments.newest_ms == kNever ? kNever : segments.newest_ms + lifetime_ms;
}

}  // namespace

bool load_recall(const RecallLedger& ledger, Store& store, Millis now_ms, Recall& recall) {
  const auto ids = read_segments<Sighting>(ledger.ids, kIdSegmentSpace, store);
  auto facts = read_segments<Fact>(ledger.facts, kFactSegmentSpace, store);
  std::map<std::uint64_t, LogRow> rows;
  for (const Key start : ledger.unsealed_starts) {
    store.scan<LogRow>({start, whole_space(space_of(start)).to}, 2 * kSealRows,
                       [&](Key, LogRow& row) {
                         const std::uint64_t sequence = row.note.sequence;
                         if (!row.note.empty())
                           rows[sequence] = {.at_ms = row.at_ms, .note = std::move(row.note)};
                         return true;
                       });
  }
  if (!store.ok()) return false;
  if (ids.size() != ledger.ids.count || facts.size() != ledger.facts.count ||
      rows.size() != ledger.unsealed_notes) {
    store.fail(damaged(kHeadKey, "refers to ids or facts that are missing"));
    return false;
  }

  recall = {.sequence = ledger.sequence};
  for (const auto& [sequence, row] : rows) add_unsealed(recall, row.note, row.at_ms);
  const auto remember = [&](const std::vector<Sighting>& sightings) {
    for (const Sighting sighting : sightings) {
      if (now_ms - sighting.at_ms < kIdLifetimeMs) recall.ids.remember(sighting);
    }
  };
  std::ranges::for_each(ids, remember);
  remember(recall.unsealed_ids);
  facts.push_back(recall.unsealed_facts);
  for (std::vector<Fact>& segment : facts) {
    for (Fact& fact : segment) recall.facts.put(std::move(fact));
  }
  return true;
}

RecallNote record_note(RecallLedger& ledger, Store& store, Millis now_ms, Recall& recall,
                       RecallNote note) {
  if (!note.empty()) note.sequence = recall.sequence = ++ledger.sequence;
  const auto touch = [&](Segments& segments) {
    if (segments.newest_ms == kNever || segments.newest_ms < now_ms) segments.newest_ms = now_ms;
  };
  if (!note.ids.empty()) touch(ledger.ids);
  if (!note.facts.empty()) touch(ledger.facts);
  add_unsealed(recall, note, now_ms);
  const bool is_full =
      recall.unsealed_ids.size() >= kSealIds ||
      (!note.facts.empty() && total_bytes(recall.unsealed_facts) >= kSealFactBytes);
  if (!is_full && !must_seal(ledger)) return note;
  seal(ledger, store, now_ms, recall);
  return {};
}

void put_row(RecallLedger& ledger, Store& store, Key key, LogRow& row) {
  const std::size_t bytes = store.put(key, row);
  if (!has_unsealed_notes(ledger, whole_space(space_of(key)))) {
    if (row.note.empty()) return;
    ledger.unsealed_starts.push_back(key);
  }
  ledger.unsealed_notes += row.note.empty() ? 0 : 1;
  ++ledger.unsealed_rows;
  ledger.unsealed_bytes += bytes;
}

void put_note(RecallLedger& ledger, Store& store, Millis now_ms, RecallNote note) {
  if (note.empty()) return;
  LogRow row{.at_ms = now_ms, .note = std::move(note)};
  put_row(ledger, store, key_of(kNoteRowSpace, row.note.sequence), row);
}

bool must_seal(const RecallLedger& ledger) {
  return ledger.unsealed_rows >= kSealRows || ledger.unsealed_bytes >= kSealRowBytes;
}

bool has_unsealed_notes(const RecallLedger& ledger, KeyRange rows) {
  return std::ranges::any_of(ledger.unsealed_starts, [&](Key start) {
    return space_of(start) == space_of(rows.from) && start < rows.to;
  });
}

void seal(RecallLedger& ledger, Store& store, Millis now_ms, Recall& recall) {
  // Ids or facts that have all expired may still have entries in the notes.
  if (ledger.ids.newest_ms == kNever) recall.unsealed_ids.clear();
  if (ledger.facts.newest_ms == kNever) recall.unsealed_facts.clear();
  seal_entries(ledger.ids, kIdSegmentSpace, store, recall.unsealed_ids,
               recall.ids.size() * kSightingBytes, [&] { return recall.ids.live(now_ms); });
  seal_entries(ledger.facts, kFactSegmentSpace, store, recall.unsealed_facts,
               recall.facts.bytes() + recall.facts.size() * kFactOverheadBytes,
               [&] { return recall.facts.live(); });
  recall.sequence = ++ledger.sequence;  // If this turn is discarded, so is the cached copy.
  release_unsealed_rows(ledger, store);
}

Millis facts_expiry_ms(const RecallLedger& ledger, Millis retention_ms) {
  return end_of(ledger.facts, retention_ms);
}

Millis recall_expiry_ms(const RecallLedger& ledger, Millis retention_ms) {
  return std::min(end_of(ledger.ids, kIdLifetimeMs), end_of(ledger.facts, retention_ms));
}

void expire_recall(RecallLedger& ledger, Store& store, Millis now_ms, Millis retention_ms) {
  if (recall_expiry_ms(ledger, retention_ms) > now_ms) return;
  const auto expire = [&](Segments& segments, Space space, Millis lifetime_ms) {
    if (end_of(segments, lifetime_ms) > now_ms) return;
    erase_segments(segments, space, store);
    segments.newest_ms = kNever;
  };
  expire(ledger.ids, kIdSegmentSpace, kIdLifetimeMs);
  expire(ledger.facts, kFactSegmentSpace, retention_ms);
  if (recall_expiry_ms(ledger, retention_ms) == kNever) release_unsealed_rows(ledger, store);
  ++ledger.sequence;  // Outdates any cached copy.
}

}  // namespace sumbucket
