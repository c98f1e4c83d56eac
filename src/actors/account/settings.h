#pragma once

#include "actors/account/choice/modes.h"
#include "actors/account/destination/changes.h"

namespace sumbucket {

struct OverrideChange {
  Override values;  // A setting with no value is removed.
  bool reset_policy = false;
  bool reset_handling = false;

  void fields(auto& field) {
    values.fields(field);
    field("resetPolicy", defaulted(reset_policy));
    field("resetHandling", defaulted(reset_handling));
  }
};

// Each part that is given replaces the account's.
struct PreferencesChange {
  std::optional<std::string> time_zone;  // Empty for the deployment's.
  std::optional<std::optional<QuietHours>> quiet_hours;
  std::optional<std::optional<DigestTime>> digest;
  std::optional<std::vector<std::string>> muted_types;
  std::optional<std::vector<MutedKind>> muted_kinds;
  std::vector<ChoiceChange> deliver;  // Cell by cell.
  std::optional<std::optional<Millis>> digest_time_ms;
  std::optional<Millis> paused_until_ms;  // A time that has passed ends the pause.

  void fields(auto& field) {
    field("timeZone", time_zone);
    field("quietHours", quiet_hours);
    field("digest", digest);
    field("mutedTypes", muted_types);
    field("mutedKinds", muted_kinds);
    field("deliver", defaulted(deliver));
    field("digestTimeMs", digest_time_ms);
    field("pausedUntilMs", paused_until_ms);
  }
};

struct SettingsChange {
  std::optional<std::string> address;  // Empty removes it.
  std::vector<OverrideChange> overrides;
  std::vector<Rule> rules;  // One with nothing to watch removes its namesake.
  PreferencesChange preferences;
  std::vector<DestinationChange> destinations;
  // Empty removes each of these.
  std::optional<std::string> tenant;
  std::optional<std::string> locale;
  std::optional<std::string> data;

  void fields(auto& field) {
    field("address", address);
    field("overrides", overrides);
    field("rules", rules);
    field("preferences", preferences);
    field("destinations", defaulted(destinations));
    field("tenant", tenant);
    field("locale", locale);
    field("data", data);
  }
};

// Creates the account if need be. The change applies to what is already pending, and a new or
// changed rule that is true at once raises its event.
void change_settings(Turn& turn, const SettingsChange& change);

struct RuleStatus {
  Rule rule;
  bool holds = false;

  void fields(auto& field) {
    field("name", rule.name);
    field("definition", rule.definition);
    field("holds", holds);
  }
};

std::vector<RuleStatus> list_rules(Turn& turn);

}  // namespace sumbucket
