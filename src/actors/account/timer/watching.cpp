#include "actors/account/timer/watching.h"

#include <algorithm>

#include "actors/account/filter/silences.h"
#include "actors/account/log/ingest.h"
#include "base/iso_time.h"
#include "base/wildcard.h"

namespace sumbucket {
namespace {

// The last member of its JSON is an object, which takes the times.
std::string line_of(const Rule& rule, const Watch& watch) {
  const std::string& line = watch.resumed_ms ? rule.resumed_line : rule.event_line;
  std::string times = ",\"since\":\"" + iso_text(watch.stopped_ms.value_or(watch.last_ms));
  if (watch.resumed_ms) times += "\",\"until\":\"" + iso_text(*watch.resumed_ms);
  return line.substr(0, line.rfind("}}")) + times + "\"}}\n";
}

}  // namespace

void set_watch(Turn& turn, const Rule& rule) {
  std::vector<Watch>& watches = turn.watches();
  const auto old = std::ranges::find(watches, rule.name, &Watch::rule);
  if (old != watches.end() && old->absence == rule.absence) {
    old->is_silenced = false;  // Its event may have moved to another stream.
    return;
  }
  Watch watch{rule.name, rule.absence, turn.now_ms};
  if (old != watches.end()) {
    // Whoever heard that they stopped still hears when they come again.
    if (old->absence.type == rule.absence.type && old->stopped_ms) watch = *old;
    watch.absence = rule.absence;
    watches.erase(old);
  }
  if (rule.is_of_absence()) watches.push_back(std::move(watch));
}

bool is_overdue(Turn& turn, const Rule& rule) {
  return std::ranges::any_of(turn.watches(), [&](const Watch& watch) {
    return watch.rule == rule.name &&
           ((watch.stopped_ms && !watch.resumed_ms) || watch.overdue_ms() <= turn.now_ms);
  });
}

void note_arrival(Turn& turn, std::string_view type) {
  for (Watch& watch : turn.head.watches.rows) {
    if (!matches(watch.absence.type, type)) continue;
    watch.last_ms = turn.now_ms;
    if (watch.stopped_ms && !watch.resumed_ms) watch.resumed_ms = turn.now_ms;
  }
}

Millis next_watch_ms(Turn& turn) {
  if (!turn.head.watches.is_open()) return turn.head.timers.at_ms(Job::kWatch);
  Millis next_ms = kNever;
  for (Watch& watch : turn.watches()) {
    // The clock may have stepped back.
    watch.last_ms = std::min(watch.last_ms, turn.now_ms);
    if (watch.resumed_ms) watch.resumed_ms = std::min(*watch.resumed_ms, turn.now_ms);
    next_ms = std::min(next_ms, watch.due_ms());
  }
  return next_ms;
}

void raise_watches(Turn& turn, const Context& context) {
  std::vector<Watch>& watches = turn.watches();
  turn.filters();
  if (!turn.store.ok()) return;
  const std::vector<Rule> rules = turn.rules();
  // Damaged rules must not stop the account's other work.
  if (turn.note_damage()) watches.clear();
  if (!turn.store.ok()) return;
  std::string raised;
  for (Watch& watch : watches) {
    if (watch.due_ms() > turn.now_ms) continue;
    const auto rule = std::ranges::find(rules, watch.rule, &Rule::name);
    const std::string line = rule == rules.end() ? "" : line_of(*rule, watch);
    watch.is_silenced = line.empty() || is_silenced(turn, parse_event_lines(line).front());
    if (watch.is_silenced) continue;
    raised += line;
    watch.stopped_ms = watch.stopped_ms ? std::nullopt : std::optional(watch.last_ms);
    watch.resumed_ms.reset();
  }
  // If the job has never reported, this is the account's first event.
  ingest_raised(turn, raised,
                {.own_address = context.input.is_name_an_address ? turn.account : ""});
}

}  // namespace sumbucket
