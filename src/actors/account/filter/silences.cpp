#include "actors/account/filter/silences.h"

#include <algorithm>

#include "actors/account/destination/alerts.h"
#include "actors/turn/silence.h"

namespace sumbucket {
namespace {

constexpr Millis kAskAgainMs = kMinuteMs;

bool erase_silence(Turn& turn, std::string_view id) {
  return std::erase_if(turn.filters(), [&](const Filter& filter) {
           return filter.is_silence() && filter.silence_id == id;
         }) > 0;
}

}  // namespace

void on_account_silence(Turn& turn, Context& /*context*/, AccountSilence& silence) {
  erase_silence(turn, silence.id);
  turn.head.filters_until_ms = std::min(turn.head.filters_until_ms, silence.until_ms);
  turn.filters().push_back({.match = {silence.types, silence.streams, silence.kinds},
                            .until_ms = silence.until_ms,
                            .fate = Fate::kMuted,
                            .from_ms = silence.from_ms,
                            .silence_id = silence.id,
                            .listed = silence.listed});
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (const Filter& filter : turn.filters()) {
    count += filter.is_silence() ? 1 : 0;
    bytes += 2 * filter.listed.size();  // Its match is stored twice.
  }
  check_silence_limits(turn, count, bytes);
}

void on_end_account_silence(Turn& turn, Context& /*context*/, std::string& id) {
  if (!erase_silence(turn, id) && turn.store.ok()) refuse_unknown_silence(turn);
  turn.head.timers.set(Job::kFollowSilence, turn.now_ms);
}

std::vector<std::string> on_account_silences(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  std::vector<std::string> listed;
  for (const Filter& filter : turn.filters()) {
    if (filter.is_silence() && filter.until_ms > turn.now_ms) listed.push_back(filter.listed);
  }
  return listed;
}

bool is_silenced(Turn& turn, const Event& event) {
  const Candidate candidate{turn.now_ms + 1, event.stream, event.type, event.json, event.urgent};
  return std::ranges::any_of(turn.filters(), [&](const Filter& filter) {
    return filter.is_silence() && filter.applies_to(candidate);
  });
}

void follow_silence(Turn& turn, Context& context) {
  for (Watch& watch : turn.watches()) watch.is_silenced = false;
  if (untold_expiry_ms(turn) == kNever || turn.deployment.alert_rules.empty()) return;
  Millis ask_again_ms = turn.now_ms + kAskAgainMs;
  turn.head.timers.set(Job::kFollowSilence, ask_again_ms);
  Task task{.onward = message_of("sourcesAsked", ask_again_ms),
            .timeout_ms = kAskAgainMs,
            .failure_event = "alerts-not-recorded"};
  for (const AlertRules& rules : turn.deployment.alert_rules)
    task.calls.push_back({"alerts", rules.source, "repeat", "null"});
  context.start(std::move(task));
}

void on_sources_asked(Turn& turn, Context& context, Millis& ask_again_ms) {
  // Otherwise another silence has ended since.
  bool is_done = turn.head.timers.at_ms(Job::kFollowSilence) == ask_again_ms;
  for (std::size_t place = 0; place < context.input.results.size(); ++place)
    is_done = is_done && !context.answer<Nothing>(place).fault;
  turn.changes_nothing = !is_done;
  if (is_done) turn.head.timers.set(Job::kFollowSilence, kNever);
}

}  // namespace sumbucket
