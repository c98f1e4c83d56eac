#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "recap/gist.h"
#include "recap/memory/kind_rate.h"
#include "recap/memory/signature.h"
#include "recap/memory/told.h"

namespace sumbucket {

// The latest news of a kind, other than a surge.
struct KindChange {
  News news = News::kNew;
  Millis at_ms = 0;
  Millis absence_ms = 0;  // If it is back.

  void fields(auto& field) {
    field(1, news);
    field(2, at_ms);
    field(3, absence_ms);
    field.require(news <= News::kBack);
  }
};

// What a stream remembers of one kind.
struct KnownKind {
  std::uint32_t number = 0;  // It keeps this as its template widens.
  std::uint32_t type_hash = 0;
  KindSignature signature;  // Empty for the events of its type that have no title.
  bool sounds_bad = false;
  // It came while new kinds were rare: if it is rare too, it is no chatter.
  bool is_trusted = false;
  std::uint8_t marks = 0;  // As in KindPattern.
  // These two go at the end of `retention`, or sooner for room, and return with its next event.
  std::string type;
  std::string pattern;

  std::uint64_t count = 0;
  Millis first_ms = 0;
  Millis last_ms = 0;
  std::optional<Millis> learnt_ms;      // When old events of it were read in.
  std::optional<Level> level;           // The highest.
  std::optional<Millis> level_last_ms;  // When it last had that, if it has had a lower one since.
  std::optional<KindChange> change;
  // Since it came or changed.
  Told told;
  std::uint8_t returns = 0;  // After a quiet spell.
  KindRate rate;

  bool has_text() const { return !pattern.empty() || !type.empty(); }
  bool is_titled() const { return signature.size() > 0; }
  // Its text and its memory last from here.
  Millis touched_ms() const { return std::max(last_ms, learnt_ms.value_or(last_ms)); }
  // An outage that goes on has been told often, but is not routine.
  bool is_routine(Millis at_ms) const {
    const Millis changed_ms = change ? change->at_ms : first_ms;
    const bool is_old = returns >= 3 || at_ms - changed_ms >= kDayMs || (learnt_ms && !change);
    return told.thrice() != 0 && is_old &&
           (!rate.surge() || at_ms - rate.surge()->last_ms >= kHourMs);
  }

  void fields(auto& field) {
    field(1, number);
    field(2, type_hash);
    field(3, signature);
    field(4, sounds_bad);
    field(5, is_trusted);
    field(6, marks);
    field(7, type);
    field(8, pattern);
    field(9, count);
    field(10, first_ms);
    field(11, last_ms);
    field(12, learnt_ms);
    field(13, level);
    field(14, level_last_ms);
    field(15, change);
    field(16, told);
    field(17, returns);
    field(18, rate);
    field.require(level <= Level::kCritical && pattern.size() <= kPatternBytesMax);
  }
};

}  // namespace sumbucket
