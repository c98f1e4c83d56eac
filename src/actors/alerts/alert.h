#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/turn/alert_rules.h"
#include "actors/turn/silence.h"

// One alert: its state, and what each of its audiences knows of that. What is to be told, and when,
// follows from the difference, so a late or repeated wake-up says nothing stale.
namespace sumbucket {

inline constexpr Millis kFiringAlertLifetimeMs = 90 * kDayMs;   // After its last report.
inline constexpr Millis kResolvedAlertLifetimeMs = 4 * kDayMs;  // It outlasts its events' ids.
// This many changes, none as far as `kSteadyMs` from the last, are flapping: the third firing.
inline constexpr std::uint32_t kFlappingChanges = 5;
inline constexpr Millis kSteadyMs = 30 * kMinuteMs;

// The numbers are stored.
enum class AlertNews : std::uint8_t {
  kFiring,
  kResolved,
  kFlapping,
  kSettled,
  kReminder,
  kEscalated,
  kAcknowledged,
  kUnsilenced
};

constexpr std::array<std::string_view, 8> names_of(AlertNews /*news*/) {
  return {"firing",   "resolved",  "flapping",     "settled",
          "reminder", "escalated", "acknowledged", "unsilenced"};
}

// An event on its way to an audience. It is sent until it is confirmed, and only then the next, so
// a copy that lands late is a duplicate, and never the last word.
struct Telling {
  AlertNews news = AlertNews::kFiring;
  Hash64 mark{};            // Makes its id. 0 for a repeat that nobody waits for.
  bool has_own_id = false;  // The sender's id is still unused, and needs no mark.
  bool is_open = false;     // The alert is not over.
  bool is_repeat = false;   // Only for an account that missed it.
  bool may_be_urgent = false;
  bool was_open = false;  // As far as the audience knew.
  Millis retry_ms = 0;
  std::uint32_t attempts = 0;
  bool was_refused = false;  // So it is not stored, and newer news may take its place.

  void fields(auto& field) {
    field(1, "news", news);
    field(2, "mark", mark);
    field(3, "hasOwnId", has_own_id);
    field(4, "isOpen", is_open);
    field(5, "isRepeat", is_repeat);
    field(6, "mayBeUrgent", may_be_urgent);
    field(7, retry_ms);
    field(8, attempts);
    field(9, was_refused);
    field(10, "wasOpen", was_open);
    field.require(news <= AlertNews::kUnsilenced);
  }
};

struct Audience {
  Addressee to;
  std::string address;  // Offered to an account that has none.
  bool is_escalation = false;
  // As of the last telling.
  bool knows_open = false;
  bool knows_flapping = false;
  bool knows_acknowledged = false;
  Millis said_ms = 0;
  std::optional<AlertNews> owed;  // Whatever it knows.
  bool wants_repeat = false;
  std::optional<Telling> telling;
  std::optional<Millis> told_ms;  // When it last confirmed one.

  void fields(auto& field) {
    field(1, "to", to);
    field(2, address);
    field(3, "isEscalation", is_escalation);
    field(4, knows_open);
    field(5, knows_flapping);
    field(6, knows_acknowledged);
    field(7, said_ms);
    field(8, owed);
    field(9, wants_repeat);
    field(10, telling);
    field(11, "toldAtMs", told_ms);
    field.require(owed <= AlertNews::kUnsilenced);
  }
};

struct Alert {
  std::string id;
  std::uint64_t number = 0;  // Places its events among the records.
  std::vector<Label> labels;
  std::string title;
  bool is_firing = false;
  // Names this firing, or this bout of flapping. A message has it, and so can act on no later one.
  Hash64 firing{};
  Millis since_ms = 0;
  Millis changed_ms = 0;
  std::uint32_t changes = 0;  // In a row, from `unsteady_ms` on.
  Millis unsteady_ms = 0;
  Millis reported_ms = 0;  // Up to a day behind.
  Millis unheeded_ms = 0;  // From when it could have been acknowledged.
  std::optional<Millis> acknowledged_ms;
  std::string acknowledged_by;
  Millis silenced_until_ms = 0;  // 0 while it is not.
  // By the sender's clock, where it says: the latest start, and the one before.
  std::optional<Millis> started_ms;
  std::optional<Millis> earlier_start_ms;
  bool has_own_ids = false;  // As in Telling.
  bool hides_end = false;    // The source's settings leave out its "resolved".
  // Of its stored events, as the sender last worded them: resolved, and firing.
  std::array<Hash64, 2> event_hashes{};
  std::uint32_t event_bytes = 0;
  std::vector<Audience> audiences;

  bool is_flapping() const { return changes >= kFlappingChanges; }
  bool is_open() const { return is_firing || is_flapping(); }
  bool is_silenced() const { return silenced_until_ms != 0; }
  Millis lapse_ms() const {
    return reported_ms + (is_firing ? kFiringAlertLifetimeMs : kResolvedAlertLifetimeMs);
  }

  void fields(auto& field) {
    field(1, "id", id);
    field(2, "number", number);
    field(3, "labels", dictionary(labels));
    field(4, "title", title);
    field(5, is_firing);
    field("isFlapping", is_flapping());
    field(6, firing);
    field(7, "sinceMs", since_ms);
    field(8, changed_ms);
    field(9, changes);
    field(10, unsteady_ms);
    field(11, reported_ms);
    field(12, unheeded_ms);
    field(13, "acknowledgedAtMs", acknowledged_ms);
    field(14, "acknowledgedBy", nullable(acknowledged_by));
    field(15, "silencedUntilMs", silenced_until_ms);
    field(16, started_ms);
    field(17, earlier_start_ms);
    field(18, has_own_ids);
    field(19, hides_end);
    field(20, event_hashes);
    field(21, event_bytes);
    field(22, "audiences", audiences);
  }
};

// What the sender says of one alert.
struct AlertReport {
  std::string id;
  bool is_firing = false;
  std::optional<Millis> started_ms;
  std::optional<Millis> ended_ms;
  std::vector<Label> labels;
  std::string title;
  std::string event;  // Opaque. Empty for a "resolved" that the source's settings leave out.
  Addressee to;
  std::string address;
  std::string old_key;  // As in OldAlert.

  void fields(auto& field) {
    field("id", id);
    field("isFiring", is_firing);
    field("startedAtMs", started_ms);
    field("endedAtMs", ended_ms);
    field("labels", dictionary(labels));
    field("title", defaulted(title));
    field("event", defaulted(event));
    field("to", defaulted(to));
    field("address", defaulted(address));
    field("oldKey", defaulted(old_key));
  }
};

// All that bears on an alert, beside its own state.
struct Circumstances {
  Millis now_ms = 0;
  Hash64 random{};
  const AlertRules& rules;
  const std::vector<Silence>& silences;
};

enum class ReportIs : std::uint8_t { kOld, kRepeat, kChange };

// `alert` is as constructed, but for its names, if this is the first that is heard of it.
ReportIs take_report(Alert& alert, const AlertReport& report, const Circumstances& around);
Audience* audience_of(Alert& alert, const Addressee& to);

// Brings it up to the present: the end of flapping or of a silence, and an escalation.
void review(Alert& alert, const Circumstances& around);

// These take an alert that has been reviewed.
Millis due_ms(const Alert& alert, const Circumstances& around);
// Gives the audience its next telling, unless an earlier one must go first. True if one is due.
bool prepare_telling(const Alert& alert, Audience& audience, const Circumstances& around);
// For whoever behind the audience has missed the alert, as one that was muted has.
std::optional<Telling> repeat_for(const Alert& alert, const Audience& audience);

}  // namespace sumbucket
