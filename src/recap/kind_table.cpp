#include "recap/kind_table.h"

#include <algorithm>

#include "base/text.h"
#include "recap/oddities.h"

namespace sumbucket {
namespace {

// Later examples keep only their title, so that a table stays under 1 MB.
constexpr std::uint64_t kMaxFullExampleBytes = 150'000;
constexpr std::size_t kBareTitleBytes = 160;
// Beyond each kind's first. The last are kept for errors.
constexpr std::size_t kMaxMildLevelLines = 120;
constexpr std::size_t kMaxLevelLines = 240;
constexpr std::size_t kMaxOddLines = 60;
// Reading a huge recap once more is slow. So a line this long sets a new value apart as it comes,
// and `refine` need only agree.
constexpr std::uint64_t kEventsBeforeGuessing = 10'000;
constexpr std::uint32_t kMaxGuesses = 10;

std::string bare_example(std::string_view title) {
  JsonWriter json;
  json.begin_object();
  json.name("title");
  json.text(shortened(title, kBareTitleBytes));
  json.end_object();
  return json.json();
}

Level level_of(const Sorted& event) { return event.gist.level().value_or(Level::kInfo); }

bool has_oddity(const Sorted& event, const Oddity& oddity) {
  return std::ranges::count(oddity.hashes, Hash64{hash_of(event.places.at(oddity.place))}) > 0;
}

void add_values(KindLine& line, const Places& places, std::uint64_t position,
                SpreadBudget& budget) {
  constexpr std::size_t kSpreadBytes = 80;
  for (const PlacedValue& value : places.values()) {
    auto spread = std::ranges::lower_bound(line.spreads, value.place, {}, &Spread::place);
    if (spread == line.spreads.end() || spread->place != value.place) {
      if (!budget.take(kSpreadBytes, false)) continue;
      spread = line.spreads.insert(spread, {value.place});
    }
    spread->add(value, position, budget);
  }
}

// A line is new only if all its events are. Otherwise the first new title is to be set apart.
void add_novelty(KindLine& line, const Novelty& novelty, Hash64 title, bool takes_any_title) {
  if (novelty.change() && !line.news_title) line.news_title = title;
  if (line.count == 1) {
    line.novelty = takes_any_title && novelty.change() ? Novelty{} : novelty;
  } else if (line.novelty.change() && line.novelty.change() != novelty.change()) {
    line.novelty = {};
  } else {
    line.novelty.join(novelty);
  }
}

}  // namespace

Sorted::Sorted(const Kinds& kinds, const Gist& of)
    : gist(of),
      title{hash_of(of.titled().title)},
      shape(shape_of_title(of.titled())),
      kind(kinds.kind_of(of.titled().type, shape)),
      places(kind ? kinds.tokens(*kind) : ShapeTokens(), of.titled(), shape),
      // Programs' lines open with phrases too, but seldom have types.
      is_personal(of.level() < Level::kWarning && !places.name().empty() &&
                  (!of.titled().actor.empty() || !of.titled().type.empty())) {}

KindTable::KindTable(Kinds kinds)
    : kinds_(std::move(kinds)),
      lines_(kinds_.size()),
      is_by_level_(true),
      guesses_left_(kMaxGuesses) {
  for (std::uint32_t kind = 0; kind < lines_.size(); ++kind) lines_[kind].kind = kind;
}

std::uint32_t KindTable::add(Millis at_ms, const Sorted& event, std::string_view listed_json,
                             const Novelty& novelty) {
  const std::uint64_t position = count_++;
  const std::optional<Level> level = event.gist.level();
  if (level) ++level_counts_[static_cast<std::size_t>(*level)];
  personal_count_ += event.is_personal ? 1 : 0;
  if (!event.kind) return 0;
  std::optional<std::uint32_t> index = find_line(event);
  if (!index) {
    const std::size_t room = level >= Level::kError ? kMaxLevelLines : kMaxMildLevelLines;
    if (lines_[*event.kind].taken_level && lines_.size() >= kinds_.size() + room) return 0;
    index = add_line(*event.kind, level_of(event));
  }
  if (guesses_left_ > 0 && lines_[*index].count >= kEventsBeforeGuessing &&
      !lines_[*index].oddity) {
    if (std::optional<Oddity> oddity = unseen_state_in(lines_[*index], event.places)) {
      --guesses_left_;
      index = set_apart(*index, std::move(*oddity));
    }
  }
  KindLine& line = lines_[*index];
  if (line.count++ == 0) {
    const std::string_view title = event.gist.titled().title;
    example_bytes_ += listed_json.size();
    const bool is_full = example_bytes_ <= kMaxFullExampleBytes || line.oddity;
    line.example = {at_ms, is_full ? std::string(listed_json) : bare_example(title), level,
                    *index + 1};
    line.first_position = position;
    line.first_ms = line.last_ms = at_ms;
    line.level = level;
    line.sounds_bad = sounds_bad(title);
  }
  line.first_ms = std::min(line.first_ms, at_ms);
  line.last_ms = std::max(line.last_ms, at_ms);
  if (!level) line.level.reset();
  line.titles.add(event.title);
  line.personal_count += event.is_personal ? 1 : 0;
  add_novelty(line, novelty, event.title, !line.oddity && kinds_.tokens(line.kind).empty());
  add_values(line, event.places, position, budget_);
  return *index + 1;
}

bool KindTable::refine() {
  const std::size_t plain_count = lines_.size();
  guesses_left_ = 0;
  bool has_guessed_wrong = false;
  std::vector<Unfollowed> unfollowed = unfollowed_values_in(lines_, kinds_);
  for (std::uint32_t index = 0; index < plain_count; ++index) {
    const std::optional<Hash64> title = lines_[index].news_title;
    if (title && !lines_[index].novelty.change() && lines_.size() < plain_count + kMaxOddLines)
      set_apart(index, {kTitlePlace, {*title}});
  }
  // The large lines are where one would hide.
  std::vector<std::uint64_t> counts;
  counts.reserve(plain_count);
  for (std::uint32_t index = 0; index < plain_count; ++index) counts.push_back(lines_[index].count);
  for (const std::uint32_t index : highest_first(counts)) {
    if (lines_[index].oddity) continue;
    std::vector<Oddity> oddities = rare_values_in(with_guesses(index));
    for (std::uint32_t next = lines_[index].next; next != 0 && next < plain_count;
         next = lines_[next].next) {
      if (lines_[next].taken_level != lines_[index].taken_level || !lines_[next].oddity) continue;
      Oddity& guess = *lines_[next].oddity;
      const auto is_guess = [&](const Oddity& each) {
        return each.place == guess.place && each.hashes == guess.hashes;
      };
      if (std::erase_if(oddities, is_guess) > 0) continue;
      guess = {};
      has_guessed_wrong = true;
    }
    if (const auto found = std::ranges::find(unfollowed, index, &Unfollowed::line);
        found != unfollowed.end())
      oddities.push_back(std::move(found->oddity));
    for (Oddity& oddity : oddities) {
      if (lines_.size() < plain_count + kMaxOddLines) set_apart(index, std::move(oddity));
    }
  }
  const auto misses_value = [](const KindLine& line) {
    return std::ranges::any_of(line.spreads, &Spread::misses_common_value);
  };
  if (!has_guessed_wrong && lines_.size() == plain_count &&
      std::ranges::none_of(lines_, misses_value))
    return false;

  count_ = example_bytes_ = personal_count_ = 0;
  level_counts_ = {};
  budget_ = {};
  for (KindLine& line : lines_) {
    for (Spread& spread : line.spreads) spread.restart(budget_);
    std::erase_if(line.spreads, [](const Spread& spread) { return spread.values.empty(); });
    line = {.oddity = std::move(line.oddity),
            .kind = line.kind,
            .taken_level = line.taken_level,
            .next = line.next,
            .spreads = std::move(line.spreads)};
  }
  return true;
}

void KindTable::finish() {
  for (KindLine& line : lines_) {
    line.variations = variations_of(line.spreads, line.count);
    line.pins = pins_of(line.spreads, line.count);
    line.spreads = {};
    if (!line.oddity || line.oddity->value.empty()) continue;
    const Pin own{line.oddity->place, {line.oddity->value}};
    if (std::ranges::count(line.pins, own) == 0) line.pins.push_back(own);
    std::uint32_t usual = line.kind;
    while (lines_[usual].taken_level != line.taken_level) usual = lines_[usual].next;
    line.oddity->usual = lines_[usual].count;
  }
}

std::uint32_t KindTable::number_of(const Sorted& event) const {
  const std::optional<std::uint32_t> index = is_by_level_ ? find_line(event) : event.kind;
  return index ? *index + 1 : 0;
}

std::vector<LevelTotal> KindTable::levels() const {
  std::vector<LevelTotal> totals;
  for (std::size_t level = level_counts_.size(); level-- > 0;) {
    if (level_counts_[level] > 0)
      totals.push_back({static_cast<Level>(level), level_counts_[level]});
  }
  return totals;
}

bool KindTable::is_sound() const {
  if (!is_by_level_) return lines_.size() == kinds_.size();
  // Each later line is reached from its kind's first.
  std::size_t reached = 0;
  for (std::uint32_t kind = 0; kind < std::min(kinds_.size(), lines_.size()); ++kind) {
    for (std::uint32_t index = kind;; index = lines_[index].next) {
      const KindLine& line = lines_[index];
      ++reached;
      if (line.kind != kind || line.next >= lines_.size()) return false;
      if (line.next == 0) break;
      if (line.next <= index) return false;
    }
  }
  return reached == lines_.size() && reached >= kinds_.size();
}

std::optional<std::uint32_t> KindTable::find_line(const Sorted& event) const {
  std::optional<std::uint32_t> plain;
  if (!event.kind) return plain;
  for (std::uint32_t index = *event.kind;; index = lines_[index].next) {
    const KindLine& line = lines_[index];
    if (line.taken_level == level_of(event)) {
      if (!line.oddity) plain = index;
      if (line.oddity && has_oddity(event, *line.oddity)) return index;
    }
    if (line.next == 0) return plain;
  }
}

std::uint32_t KindTable::add_line(std::uint32_t kind, Level level) {
  std::uint32_t index = kind;
  if (lines_[kind].taken_level) {
    while (lines_[index].next != 0) index = lines_[index].next;
    index = lines_[index].next = static_cast<std::uint32_t>(lines_.size());
    lines_.push_back({.kind = kind});
  }
  lines_[index].taken_level = level;
  return index;
}

// The line's count and states, as they would be had nothing been set apart from it.
KindLine KindTable::with_guesses(std::uint32_t index) const {
  KindLine whole = lines_[index];
  for (std::uint32_t next = whole.next; next != 0; next = lines_[next].next) {
    const KindLine& odd = lines_[next];
    if (odd.taken_level != whole.taken_level || !odd.oddity || odd.oddity->hashes.empty() ||
        odd.count == 0)
      continue;
    whole.count += odd.count;
    for (Spread& spread : whole.spreads) {
      // Only a mark or an exception may be absent.
      if (spread.form != PlacedValue::Form::kSign || spread.place == odd.oddity->place)
        spread.count += odd.count;
      if (spread.place == odd.oddity->place)
        spread.values.push_back({odd.oddity->hashes[0], odd.oddity->value, odd.count});
    }
  }
  return whole;
}

std::uint32_t KindTable::set_apart(std::uint32_t line, Oddity oddity) {
  const std::uint32_t index =
      add_line(lines_[line].kind, lines_[line].taken_level.value_or(Level::kInfo));
  lines_[index].oddity = std::move(oddity);
  return index;
}

}  // namespace sumbucket
