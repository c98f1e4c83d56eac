#include "recap/memory/memory.h"

#include <algorithm>

namespace sumbucket {

Novelty Memory::novelty_of(const Titled& titled, const Shape& shape, std::optional<Level> level,
                           Millis from_ms, Millis to_ms) const {
  if (shape.size == 0) return {};
  const std::optional<std::size_t> index = kinds_.find(titled, KindSignature::blurred(shape));
  if (!index) return {};
  const KnownKind& kind = kinds_.all[*index];
  const std::optional<KindChange>& change = kind.change;
  if (change && change->at_ms >= from_ms && change->at_ms <= to_ms &&
      (change->news != News::kWorse || level == kind.level))
    return {.news = change->news, .absence_ms = change->absence_ms};
  const std::optional<Surge>& surge = kind.rate.surge();
  if (surge && surge->last_ms >= from_ms && surge->from_ms <= to_ms)
    return {.news = News::kSurge, .rate = surge->rate};
  return {.is_known = kind.first_ms < from_ms || kind.learnt_ms,
          .is_routine = kind.is_routine(from_ms)};
}

void Memory::move_on(Millis next_ms, Millis now_ms) {
  for (KnownKind& kind : kinds_.all) {
    if (kind.touched_ms() > now_ms) {
      // The clock has stepped back. No time passes, and a rate by the wrong one is of no use.
      if (kind.last_ms - now_ms > KindRate::kSlotMs) kind.rate = {};
      kind.first_ms = std::min(kind.first_ms, now_ms);
      kind.last_ms = std::min(kind.last_ms, now_ms);
      if (kind.learnt_ms > now_ms) kind.learnt_ms = now_ms;
    }
    if (next_ms - kind.touched_ms() >= kLifeMs) kind.count = 0;
    kind.rate.rest(next_ms);
  }
  kinds_.sweep();
  identical_.forget(next_ms, now_ms);
  if (kinds_.all.empty()) {
    since_ms_ = kNever;
    lately_ = long_run_ = {};
  }
}

// An account that had a few harmless events, or none with a title, goes when they do.
bool Memory::is_worth_outliving_text() const {
  return std::ranges::any_of(kinds_.all, [&](const KnownKind& kind) {
    return kind.is_titled() && (long_run_.events >= kLeastEvents || kind.learnt_ms ||
                                kind.sounds_bad || kind.level >= Level::kError);
  });
}

void Memory::expire(Millis now_ms, Millis retention_ms) {
  const bool stays = is_worth_outliving_text();
  // In a few steps, so that each kind does not cost a write of its own.
  const Millis text_ms = retention_ms - retention_ms / 8;
  for (KnownKind& kind : kinds_.all) {
    const Millis age_ms = now_ms - kind.touched_ms();
    if (age_ms < text_ms) continue;
    kind.type = kind.pattern = {};
    if (!stays) kind.count = 0;
  }
  move_on(now_ms, now_ms);
}

MemoryAges Memory::ages() const {
  if (kinds_.all.empty()) return {};
  const bool stays = is_worth_outliving_text();
  MemoryAges ages{.newest_ms = kinds_.all.front().touched_ms()};
  for (const KnownKind& kind : kinds_.all) {
    if (kind.has_text() || !stays)
      ages.oldest_text_ms = std::min(ages.oldest_text_ms, kind.touched_ms());
    ages.newest_ms = std::max(ages.newest_ms, kind.touched_ms());
  }
  return ages;
}

Millis MemoryAges::expiry_ms(Millis retention_ms) const {
  if (newest_ms == kNever) return kNever;
  return std::min(newest_ms + Memory::kLifeMs,
                  oldest_text_ms == kNever ? kNever : oldest_text_ms + retention_ms);
}

bool Memory::forget(std::uint32_t number) {
  KnownKind* kind = kinds_.numbered(number);
  if (kind == nullptr) return false;
  kind->count = 0;
  kinds_.sweep();
  // They do not say which kind they are of.
  identical_ = {};
  return true;
}

}  // namespace sumbucket
