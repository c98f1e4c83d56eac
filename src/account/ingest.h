#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "account/turn.h"
#include "actor/screen.h"

namespace sumbucket {

struct Source {
  // Adopted, in this order after an event's own `email`, while the account has no address.
  std::string_view offered_address;
  std::string_view own_address;  // The account's id, if that is an address.
  // A topic's incarnation. Its delivery is taken whole or not at all, and only once.
  std::optional<Hash64> topic;
};

// Takes in one request's events for this account: screens them, evaluates the rules they affect,
// and decides once for each stream.
IntakeResult ingest(Turn& turn, std::span<const Event> events, const Source& source);

// Takes in the events that rules raised, outside a request. No limit refuses them.
void ingest_raised(Turn& turn, std::string_view lines);

}  // namespace sumbucket
