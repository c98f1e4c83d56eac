// Taking events into a stream's memory, and finding the news among them.
#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "kinds/keyed.h"
#include "kinds/pattern_table.h"
#include "recap/memory/memory.h"

namespace sumbucket {
namespace {

// What a stream brings in its first moments is its ordinary content.
constexpr Millis kWarmUpMs = 2 * kMinuteMs;
// A slow stream takes too long over ten events to keep a failure waiting for that.
constexpr Millis kSlowWarmUpMs = 10 * kMinuteMs;
constexpr double kLeastSlowEvents = 3;

constexpr double kLatelyEvents = 200;
constexpr double kLongRunEvents = 5000;
constexpr double kSurprisingChance = 0.05;
constexpr double kFewSingles = 2;  // In a slow stream, one piece of news must not hide the next.
// More in one look are a flood of one-offs.
constexpr std::size_t kMaxNewKinds = 32;

constexpr Millis kAbsenceMs = 7 * kDayMs;

bool are_few(double singles, double events) {
  return singles <= std::max(kFewSingles, kSurprisingChance * events);
}

void add_singles(Singles& all, const Singles& more, double most_events) {
  const double kept = std::min(1.0, most_events / std::max(all.events + more.events, 1.0));
  all = {(all.events + more.events) * kept, (all.singles + more.singles) * kept,
         (all.failures + more.failures) * kept};
}

std::uint32_t identity_of(const Observation& event) {
  const Titled& titled = event.titled;
  std::uint64_t hash = static_cast<std::uint64_t>(event.level.value_or(Level::kInfo));
  for (const std::string_view part :
       {titled.type, titled.title, titled.body, event.url, titled.actor})
    hash = hash_of(part, hash);
  return static_cast<std::uint32_t>(hash);
}

// True if it is the kind's highest so far, and one to worry about.
bool take_level(KnownKind& kind, const Observation& event) {
  if (event.level < kind.level &&
      event.at_ms - kind.level_last_ms.value_or(kind.last_ms) < Memory::kLifeMs) {
    if (!kind.level_last_ms) kind.level_last_ms = kind.last_ms;
    return false;
  }
  const bool is_worse = event.level > kind.level && event.level >= Level::kWarning;
  kind.level = event.level;
  kind.level_last_ms.reset();
  return is_worse;
}

}  // namespace

Finding Judgement::finding(std::uint32_t slot, const Policy& policy) const {
  const Repeats mode = policy.repeats();
  const Readers repeating = mode == Repeats::kOff    ? 0
                            : mode == Repeats::kKind ? identical | routine
                                                     : identical;
  const bool is_repeat = !news && !is_new_type && (repeating & reader_bit(slot)) != 0;
  const bool is_surge = news == News::kSurge;
  return {.has_repeat = is_repeat,
          .has_other = !is_repeat,
          .has_new_kind = news && !is_surge,
          .has_surge = is_surge && (is_failure || mode == Repeats::kKind),
          .has_new_type = is_new_type};
}

// One batch of events. Whether a new kind would surprise is judged as of its start, since one fault
// often brings many.
class Memory::Look {
 public:
  explicit Look(Memory& memory)
      : memory_(memory), kinds_(memory.kinds_), first_number_(kinds_.next_number()) {}

  Judgement take(const Observation& event, const OpenBuckets& buckets, std::size_t index) {
    Judgement judgement{.is_new_type = is_new_type(event, buckets),
                        .is_failure = event.level >= Level::kError};
    KnownKind& kind = kind_of(event);
    // Those for whom its last event is in an earlier message.
    const auto told_since = [&](Millis last_ms) {
      return static_cast<Readers>(buckets.parting(last_ms, event.at_ms) & event.readers);
    };
    const Readers told = told_since(kind.last_ms);
    kind.told.add(told);
    if (kind.count == 0 && kind.is_trusted && kind.is_titled())
      candidates_.push_back(keyed(kind.number, index));
    const std::optional<KindChange> change = count(kind, event);
    const KindRate::State state = kind.rate.add(event.at_ms, told != 0);
    if (!kind.is_titled()) return judgement;

    if (change) {
      judgement.news = change->news;
      kind.change = change;
      kind.told = {};
      kind.returns = 0;
    } else if (state == KindRate::State::kSurgeBegins) {
      judgement.news = News::kSurge;
    }
    if (!event.may_wait) return judgement;
    IdenticalEvents::Entry& same = memory_.identical_.entry_for(identity_of(event), event.at_ms);
    same.told.add(told_since(same.last_ms));
    if (state == KindRate::State::kUsual) {
      judgement.routine = kind.told.thrice();
      if (event.at_ms - same.last_ms <= kRepeatWithinMs) judgement.identical = same.told.thrice();
    }
    same.last_ms = std::max(same.last_ms, event.at_ms);
    return judgement;
  }

  void take_old(Observation event, Millis now_ms) {
    const bool is_dated = event.at_ms != kNever;
    event.at_ms = std::min(event.at_ms, now_ms);
    KnownKind& kind = kind_of(event);
    // Else it has been counted before, or the rate has moved on.
    if (is_dated && (kind.count == 0 || event.at_ms >= kind.rate.last_ms()))
      kind.rate.add(event.at_ms, false);
    count(kind, event);
    kind.told.add(Told::kEveryone);
    kind.learnt_ms = now_ms;
  }

  // `judgements` has one for each event that `take` was given.
  void finish(std::span<const Observation> events, std::span<Judgement> judgements) {
    // A title is new only if it is not one more variant of what is known.
    for (const Keyed& candidate : candidates_) {
      if (KnownKind* kind = kinds_.numbered(candidate.key))
        kind->change = {News::kNew, events[candidate.item].at_ms};
    }
    if (!candidates_.empty() || kinds_.is_worth_widening()) kinds_.widen();
    for (const Keyed& candidate : candidates_) {
      KnownKind* kind = kinds_.numbered(candidate.key);
      if (kind == nullptr) continue;
      if (kinds_.has_look_alike(*kind, first_number_)) {
        kind->change.reset();
      } else {
        judgements[candidate.item].news = News::kNew;
      }
    }
    trim();
    add_singles(memory_.lately_, batch_, kLatelyEvents);
    add_singles(memory_.long_run_, batch_, kLongRunEvents);
  }

 private:
  KnownKind& kind_of(const Observation& event) {
    if (kinds_.is_crowded()) {
      if (kinds_.is_worth_widening()) kinds_.widen();
      trim();
    }
    const Titled& titled = event.titled;
    const Shape shape = KindSignature::blurred(shape_of_title(titled));
    const std::optional<std::size_t> known = kinds_.find(titled, shape);
    KnownKind& kind = known ? kinds_.all[*known] : kinds_.add(titled, shape);
    if (!known) {
      kind.first_ms = kind.last_ms = event.at_ms;
      kind.is_trusted = would_surprise(event) && kind.number - first_number_ < kMaxNewKinds;
    }
    if (!kind.has_text()) {
      kind.type = titled.type;
      if (kind.is_titled()) kind.pattern = kind.signature.pattern_in(titled.title, shape.tokens());
      if (kind.pattern.size() > kPatternBytesMax) kind.type = kind.pattern = {};
    }
    kind.marks |= shape.has_actor ? KindPattern::kActor : 0;
    memory_.since_ms_ = std::min(memory_.since_ms_, event.at_ms);
    ++batch_.events;
    return kind;
  }

  // Returns what the event changes of a kind that is not itself in its first moments.
  static std::optional<KindChange> count(KnownKind& kind, const Observation& event) {
    const Millis absence_ms = event.at_ms - kind.last_ms;
    const bool is_worse = take_level(kind, event);
    ++kind.count;
    kind.returns += absence_ms >= kQuietMs && kind.returns < UINT8_MAX ? 1 : 0;
    kind.first_ms = std::min(kind.first_ms, event.at_ms);
    kind.last_ms = std::max(kind.last_ms, event.at_ms);
    if (is_worse && kind.count > 1 && (kind.learnt_ms || event.at_ms - kind.first_ms >= kWarmUpMs))
      return KindChange{News::kWorse, event.at_ms};
    if (absence_ms >= kAbsenceMs && (event.level ? event.level >= Level::kError : kind.sounds_bad))
      return KindChange{News::kBack, event.at_ms, absence_ms};
    return std::nullopt;
  }

  bool would_surprise(const Observation& event) const {
    const Singles& lately = memory_.lately_;
    const Singles& long_run = memory_.long_run_;
    const bool is_failure = event.level >= Level::kError;
    const Millis age_ms = event.at_ms - std::min(memory_.since_ms_, event.at_ms);
    const bool is_warm =
        (age_ms >= kWarmUpMs && lately.events >= kLeastEvents) ||
        (is_failure && age_ms >= kSlowWarmUpMs && lately.events >= kLeastSlowEvents);
    // Chatter does not hide a failure.
    const auto own = is_failure ? &Singles::failures : &Singles::singles;
    return is_warm &&
           (are_few(lately.*own, lately.events) || are_few(long_run.*own, long_run.events));
  }

  bool is_new_type(const Observation& event, const OpenBuckets& buckets) const {
    const std::uint32_t type_hash = type_hash_of(event.titled.type);
    if (buckets.new_types_ms > event.at_ms || type_hash == 0) return false;
    std::size_t singles = 0;
    std::size_t kinds = 0;
    for (const KnownKind& kind : kinds_.all) {
      if (kind.last_ms < buckets.storm_ms) continue;
      if (kind.type_hash == type_hash) return false;
      singles += kind.count == 1 ? 1 : 0;
      ++kinds;
    }
    return kinds > 0 && are_few(static_cast<double>(singles),
                                std::min(memory_.lately_.events + batch_.events, kLatelyEvents));
  }

  // Counts the singles first, as they are what it drops.
  void trim() {
    for (const KnownKind& kind : kinds_.all) {
      if (kind.number < uncounted_number_ || kind.count > 1) continue;
      ++batch_.singles;
      batch_.failures += kind.level >= Level::kError ? 1 : 0;
    }
    uncounted_number_ = kinds_.next_number();
    kinds_.trim();
  }

  Memory& memory_;
  KnownKinds& kinds_;
  std::uint32_t first_number_;  // Of the kinds that this batch brings.
  std::uint32_t uncounted_number_ = first_number_;
  Singles batch_;
  std::vector<Keyed> candidates_;  // A kind's number, and the index of its first event.
};

std::vector<Judgement> Memory::look(std::span<const Observation> events, const OpenBuckets& buckets,
                                    Millis now_ms) {
  move_on(events.empty() ? now_ms : events.front().at_ms, now_ms);
  Look look(*this);
  std::vector<Judgement> judgements;
  for (const Observation& event : events)
    judgements.push_back(look.take(event, buckets, judgements.size()));
  look.finish(events, judgements);
  return judgements;
}

void Memory::learn(std::span<const Observation> events, Millis now_ms) {
  Look look(*this);
  std::vector<Keyed> by_time;
  Millis oldest_ms = now_ms;
  for (const Observation& event : events) oldest_ms = std::min(oldest_ms, event.at_ms);
  for (const Observation& event : events) {
    const Millis after_ms = std::min(event.at_ms, now_ms) - oldest_ms;
    by_time.push_back(keyed(static_cast<std::uint64_t>(after_ms / kSecondMs), by_time.size()));
  }
  sort_by_key(by_time);
  for (const Keyed& next : by_time) look.take_old(events[next.item], now_ms);
  look.finish({}, {});
  since_ms_ = std::min(since_ms_, now_ms - kSlowWarmUpMs);
}

}  // namespace sumbucket
