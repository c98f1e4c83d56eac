#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/alerts/alerts.h"
#include "actors/turn/context.h"

// A round passes on the tellings that are due: one call for each account or topic, so that alerts
// which fall due together share a message. The host words them.
namespace sumbucket {

inline constexpr std::string_view kAlertWording = "alerts";

// What the host needs in order to write a telling as an event.
struct AlertWording {
  Telling telling;
  std::string_view event;
  std::string_view id;
  Hash64 firing{};
  std::string_view address;
  Millis since_ms = 0;
  bool is_flapping = false;
  bool is_acknowledged = false;
  std::string_view acknowledged_by;
  Millis escalate_after_ms = 0;

  void fields(auto& field) {
    telling.fields(field);
    field("event", event);
    field("id", id);
    field("firing", firing);
    field("address", address);
    field("sinceMs", since_ms);
    field("isFlapping", is_flapping);
    field("steadyMs", kSteadyMs);
    field("isAcknowledged", is_acknowledged);
    field("acknowledgedBy", acknowledged_by);
    field("escalateAfterMs", escalate_after_ms);
  }
};

struct AlertParcel {
  Addressee to;
  std::vector<std::string> ids;  // Of the alert on each line.
  std::vector<Hash64> marks;     // And of its telling.
  std::string reply;
  std::vector<AlertWording> wordings;

  void fields(auto& field) {
    field("to", to);
    field("ids", ids);
    field("marks", marks);
    field("reply", reply);
  }
};

struct AlertDraft {
  Addressee to;
  std::vector<AlertWording> wordings;

  void fields(auto& field) {
    field("to", to);
    field("wordings", wordings);
  }
};

struct AlertRound {
  std::vector<AlertParcel> parcels;
  bool has_sender = false;  // One that waits for the answer, and will try again if it is refused.
  // Of the reports that are in no parcel.
  std::uint32_t accepted = 0;
  std::uint32_t duplicates = 0;
  std::uint32_t firing_pushed_out = 0;
  std::size_t limit = kMaxAlerts;

  void fields(auto& field) {
    field("parcels", parcels);
    field("hasSender", has_sender);
    field("accepted", accepted);
    field("duplicates", duplicates);
    field("firingPushedOut", firing_pushed_out);
    field("limit", limit);
  }
};

// Takes the reports in. The round has what they have to tell their own addressees.
AlertRound round_of_reports(AlertsTurn& turn, const std::vector<AlertReport>& reports);
AlertRound round_of_due(AlertsTurn& turn);

// The round's calls, whose results go to "settle". None if it is empty, or has yet to be worded.
std::optional<Task> sending(AlertsTurn& turn, Context& context, AlertRound& round);
void settle_round(AlertsTurn& turn, const Context& context, AlertRound& round);

}  // namespace sumbucket
