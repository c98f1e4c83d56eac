#include "actors/account/settings.h"

#include <algorithm>

#include "actors/account/choice/resorting.h"
#include "actors/account/destination/changes.h"
#include "actors/account/destination/defaults.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/log/ingest.h"
#include "actors/account/timer/watching.h"

namespace sumbucket {
namespace {

void change_override(Turn& turn, const OverrideChange& change) {
  Overrides& overrides = turn.head.overrides;
  const std::string& stream = change.values.stream;
  Override next{.stream = stream};
  if (const auto old = std::ranges::find(overrides, stream, &Override::stream);
      old != overrides.end()) {
    if (!change.reset_policy) next.policy = old->policy;
    if (!change.reset_handling) next.handling = old->handling;
    overrides.erase(old);
  }
  next.policy = merged(next.policy, change.values.policy);
  next.handling = merged(next.handling, change.values.handling);
  if (const std::optional<Fault> fault = check(turn.settings(stream).policy, next.policy);
      fault && !change.values.policy.empty()) {
    turn.refuse((stream.empty() ? "" : "streams." + stream + ".") + "policy." + fault->field,
                fault->message);
  } else if (!next.policy.empty() || !next.handling.empty()) {
    overrides.push_back(std::move(next));
  }
}

template <class Item>
bool has_more(const std::vector<Item>& now, const std::vector<Item>& before) {
  return std::ranges::any_of(
      now, [&](const Item& item) { return std::ranges::find(before, item) == before.end(); });
}

void change_preferences(Turn& turn, const PreferencesChange& change) {
  Preferences& preferences = turn.head.preferences;
  const Preferences before = preferences;
  preferences.time_zone = change.time_zone.value_or(before.time_zone);
  preferences.quiet_hours = change.quiet_hours.value_or(before.quiet_hours);
  preferences.digest = change.digest.value_or(before.digest);
  preferences.muted_types = change.muted_types.value_or(before.muted_types);
  preferences.muted_kinds = change.muted_kinds.value_or(before.muted_kinds);
  preferences.digest_time_ms = change.digest_time_ms.value_or(before.digest_time_ms);
  if (change.paused_until_ms > turn.now_ms ||
      (change.paused_until_ms && before.paused_until_ms > turn.now_ms))
    preferences.paused_until_ms = std::max(*change.paused_until_ms, turn.now_ms);
  change_choices(turn, change.deliver);
  if (preferences.digest != before.digest || preferences.time_zone != before.time_zone ||
      preferences.digest_time_ms != before.digest_time_ms)
    preferences.digest_since_ms = turn.now_ms;
  if (!change.deliver.empty() || preferences.digest != before.digest) start_resorting(turn);
  if (!change.deliver.empty() || has_more(preferences.muted_types, before.muted_types) ||
      has_more(preferences.muted_kinds, before.muted_kinds))
    start_sweep(turn, kAllReaders);
}

void change_rules(Turn& turn, const std::vector<Rule>& changes) {
  std::vector<Rule> rules = turn.rules();
  turn.watches();
  const Recall* recall = turn.recall();
  if (!turn.store.ok()) return;

  std::string raised;
  for (const Rule& rule : changes) {
    const auto old = std::ranges::find(rules, rule.name, &Rule::name);
    const bool was_true = old != rules.end() && is_true(*old, recall->facts);
    if (old != rules.end()) rules.erase(old);
    set_watch(turn, rule);
    if (rule.condition.empty() && !rule.is_of_absence()) continue;
    rules.push_back(rule);
    if (!was_true && is_true(rule, recall->facts)) raised += raised_line(rule, recall->facts);
  }
  turn.head.has_rules = !rules.empty();
  std::size_t bytes = 0;
  for (const Rule& rule : rules) bytes += rule.text_bytes();
  if (rules.empty()) {
    turn.store.erase(kRulesKey);
  } else if (rules.size() <= kMaxRules && bytes <= kMaxRuleBytes) {
    turn.store.put(kRulesKey, rules);
  } else {
    turn.refuse("rules", "must be at most " + std::to_string(kMaxRules) + " for an account, and " +
                             std::to_string(kMaxRuleBytes / 1000) + " KB as stored");
  }
  ingest_raised(turn, raised);
}

}  // namespace

void change_settings(Turn& turn, const SettingsChange& change) {
  Head& head = turn.head;
  const bool is_relisted = change.tenant || !change.destinations.empty() ||
                           change.address.value_or(head.email().address) != head.email().address;
  if (is_relisted && turn.exists) head.timers.set(Job::kReport, turn.now_ms);
  if (change.tenant.value_or(head.tenant) != head.tenant) {
    turn.set_tenant(*change.tenant);
    follow_defaults(turn);
    start_sweep(turn, kAllReaders);
    start_resorting(turn);
  }
  head.locale = change.locale.value_or(head.locale);
  head.data = change.data.value_or(head.data);
  for (const OverrideChange& entry : change.overrides) change_override(turn, entry);
  const auto is_for_a_stream = [](const Override& entry) { return !entry.stream.empty(); };
  if (std::ranges::count_if(head.overrides, is_for_a_stream) > std::ptrdiff_t{kMaxStreams}) {
    turn.refuse("streams", "must be at most " + std::to_string(kMaxStreams) + " for an account");
  }
  take_over_defaults(turn, change.destinations);
  change_destinations(turn, change.destinations);
  if (!turn.store.ok()) return;
  for (Lane& lane : head.lanes) {
    if ((change.overrides.empty() && change.destinations.empty() && !change.tenant) ||
        lane.purpose != Lane::Purpose::kRecap)
      continue;
    reconsider(lane.stream, turn.policy_of(lane));
  }
  change_preferences(turn, change.preferences);
  if (change.address) change_address(turn, *change.address);
  if (!change.rules.empty()) change_rules(turn, change.rules);
}

std::vector<RuleStatus> list_rules(Turn& turn) {
  std::vector<RuleStatus> listed;
  if (!turn.require_existing()) return listed;
  std::vector<Rule> rules = turn.rules();
  turn.watches();
  const Recall* recall = turn.recall();
  if (!turn.store.ok()) return listed;
  for (Rule& rule : rules) {
    const bool is_true_now = is_true(rule, recall->facts) || is_overdue(turn, rule);
    listed.push_back({std::move(rule), is_true_now});
  }
  return listed;
}

}  // namespace sumbucket
