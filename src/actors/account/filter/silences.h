#pragma once

#include "actors/account/turn.h"
#include "actors/turn/context.h"
#include "ledger/event.h"

// An account's silence is a stored filter that mutes the events which come between two times.
namespace sumbucket {

struct AccountSilence {
  std::string id;
  Millis from_ms = 0;
  Millis until_ms = 0;
  std::vector<std::string> types;
  std::vector<std::string> streams;
  std::vector<MutedKind> kinds;
  std::string listed;  // As in Filter.

  void fields(auto& field) {
    field("id", id);
    field("fromMs", from_ms);
    field("untilMs", until_ms);
    field("types", types);
    field("streams", streams);
    field("kinds", kinds);
    field("listed", listed);
  }
};

// It replaces its namesake.
void on_account_silence(Turn& turn, Context& context, AccountSilence& silence);
void on_end_account_silence(Turn& turn, Context& context, std::string& id);
std::vector<std::string> on_account_silences(Turn& turn, Context& context, Nothing& args);

bool is_silenced(Turn& turn, const Event& event);

// After a silence, has what it kept back told: the rules that are true, and the alerts that fire.
// Only their sources know which those are, so they are asked until they have all answered.
void follow_silence(Turn& turn, Context& context);
void on_sources_asked(Turn& turn, Context& context, Millis& ask_again_ms);

}  // namespace sumbucket
