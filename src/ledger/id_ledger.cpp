#include "ledger/id_ledger.h"

#include <algorithm>
#include <map>

namespace sumbucket {
namespace {

// Past any of these, unsealed ids are sealed. They bound what a wake-up reads.
constexpr std::uint32_t kSealRows = 256;
constexpr std::size_t kSealIds = 4096;
constexpr std::uint64_t kSealBytes = 3'000'000;
constexpr std::uint32_t kMaxSegments = 64;
constexpr std::size_t kSegmentIds = 50'000;  // 14 bytes each, so a segment is under 1 MB.

using Segment = std::vector<Sighting>;

void append_segments(IdLedger& ledger, Store& store, std::span<const Sighting> sightings) {
  ledger.sealed_count += sightings.size();
  while (!sightings.empty()) {
    const auto chunk = sightings.first(std::min(sightings.size(), kSegmentIds));
    Segment segment(chunk.begin(), chunk.end());
    store.put(key_of(kIdSegmentSpace, ledger.segment_count++), segment);
    sightings = sightings.subspan(chunk.size());
  }
}

void erase_segments(IdLedger& ledger, Store& store) {
  if (ledger.segment_count > 0) store.erase(whole_space(kIdSegmentSpace));
  ledger.segment_count = 0;
  ledger.sealed_count = 0;
}

void release_unsealed_rows(IdLedger& ledger, Store& store) {
  if (holds_unsealed_ids(ledger, whole_space(kIdRowSpace))) store.erase(whole_space(kIdRowSpace));
  ledger.unsealed_starts.clear();
  ledger.first_unsealed_sequence = ledger.sequence + 1;
  ledger.unsealed_rows = 0;
  ledger.unsealed_bytes = 0;
}

}  // namespace

bool load_ids(const IdLedger& ledger, Hash64 incarnation, Store& store, Millis now_ms,
              CachedIds& cached) {
  if (cached.incarnation == incarnation && cached.sequence == ledger.sequence) return true;

  std::vector<Segment> segments;
  if (ledger.segment_count > 0) {
    store.scan<Segment>(whole_space(kIdSegmentSpace), kMaxSegments + 1, [&](Key, Segment& segment) {
      segments.push_back(std::move(segment));
      return true;
    });
  }
  std::map<std::uint64_t, LogRow> rows;
  for (const Key start : ledger.unsealed_starts) {
    store.scan<LogRow>({start, whole_space(space_of(start)).to}, 2 * kSealRows,
                       [&](Key, LogRow& row) {
                         if (!row.ids.empty())
                           rows[row.id_sequence] = {.at_ms = row.at_ms, .ids = std::move(row.ids)};
                         return true;
                       });
  }
  if (!store.ok()) return false;
  if (segments.size() != ledger.segment_count ||
      rows.size() != ledger.sequence + 1 - ledger.first_unsealed_sequence) {
    store.fail(damaged(kHeadKey, "refers to event ids that are missing"));
    return false;
  }

  cached = {.sequence = ledger.sequence, .incarnation = incarnation};
  for (const Segment& segment : segments) {
    for (const Sighting sighting : segment) {
      if (now_ms - sighting.at_ms < kIdLifetimeMs) cached.set.remember(sighting);
    }
  }
  for (const auto& [sequence, row] : rows) {
    for (const Hash64 id : row.ids)
      cached.set.remember(cached.unsealed.emplace_back(id, row.at_ms));
  }
  return true;
}

LogRow record_ids(IdLedger& ledger, Store& store, Millis now_ms, CachedIds& cached,
                  std::vector<Hash64> ids) {
  if (!ids.empty()) {
    cached.sequence = ++ledger.sequence;
    const Millis expires_ms = now_ms + kIdLifetimeMs;
    ledger.expires_ms =
        ledger.expires_ms == kNever ? expires_ms : std::max(ledger.expires_ms, expires_ms);
    for (const Hash64 id : ids) cached.unsealed.push_back({id, now_ms});
  }
  if (must_seal(ledger) || cached.unsealed.size() >= kSealIds) {
    seal_ids(ledger, store, now_ms, cached);
    return {.at_ms = now_ms};
  }
  return {.at_ms = now_ms, .id_sequence = ledger.sequence, .ids = std::move(ids)};
}

bool must_seal(const IdLedger& ledger) {
  return ledger.unsealed_rows >= kSealRows || ledger.unsealed_bytes >= kSealBytes;
}

void count_row(IdLedger& ledger, Key key, const LogRow& row, std::size_t bytes) {
  if (!holds_unsealed_ids(ledger, whole_space(space_of(key)))) {
    if (row.ids.empty()) return;
    ledger.unsealed_starts.push_back(key);
  }
  ++ledger.unsealed_rows;
  ledger.unsealed_bytes += bytes;
}

bool holds_unsealed_ids(const IdLedger& ledger, KeyRange rows) {
  return std::ranges::any_of(ledger.unsealed_starts, [&](Key start) {
    return space_of(start) == space_of(rows.from) && start < rows.to;
  });
}

void seal_ids(IdLedger& ledger, Store& store, Millis now_ms, CachedIds& cached) {
  // Rewriting only when half is outdated keeps the cost for each id constant.
  const bool mostly_outdated = ledger.sealed_count > 2 * cached.set.size() + kSealIds;
  if (mostly_outdated || ledger.segment_count >= kMaxSegments) {
    erase_segments(ledger, store);
    append_segments(ledger, store, cached.set.live(now_ms));
  } else {
    append_segments(ledger, store, cached.unsealed);
  }
  cached.unsealed = std::vector<Sighting>();
  cached.sequence = ++ledger.sequence;  // If this turn is discarded, so is the cached copy.
  release_unsealed_rows(ledger, store);
}

void expire_ids(IdLedger& ledger, Store& store, Millis now_ms) {
  if (ledger.expires_ms > now_ms) return;
  ++ledger.sequence;  // Outdates any cached copy.
  ledger.expires_ms = kNever;
  erase_segments(ledger, store);
  release_unsealed_rows(ledger, store);
}

}  // namespace sumbucket
