#pragma once

#include <optional>
#include <string>

#include "account/turn.h"

namespace sumbucket {

struct SettingsChange {
  std::optional<std::string> address;  // Empty removes it.
  bool reset_policy = false;           // Drops every override before `policy` applies.
  PolicyChanges policy;
};

// Creates the account if need be. The change applies to what is already pending.
void change_settings(Turn& turn, const SettingsChange& change);

}  // namespace sumbucket
