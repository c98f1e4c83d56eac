#pragma once

#include <span>

#include "actors/account/turn.h"
#include "actors/turn/screen.h"

namespace sumbucket {

struct Source {
  // Adopted, in this order after an event's own `email`, until the account is given an address, or
  // has it removed.
  std::string_view offered_address;
  std::string_view own_address;  // The account's id, if that is an address.
  // A topic's incarnation. Its delivery comes alone, and is taken once, whole or not at all.
  std::optional<Hash64> topic;
  bool was_scheduled = false;  // They were accepted before, so no limit refuses them now.
};

// Whether the reply has to say if the address is suppressed. If so, the account has adopted any
// address that the events give it.
bool brings_transactional(Turn& turn, std::span<const std::string_view> requests,
                          const Source& source);

// Takes in requests that came together, each as its event lines, and returns a result for each.
// It screens their events, evaluates the rules they affect, and decides once for each stream.
std::vector<IntakeResult> ingest(Turn& turn, std::span<const std::string_view> requests,
                                 const Source& source);

// Takes in the events that rules raised, outside a request. No limit refuses them.
void ingest_raised(Turn& turn, std::string_view lines, const Source& source = {});

Millis topic_marks_expiry_ms(Turn& turn);
void expire_topic_marks(Turn& turn);

}  // namespace sumbucket
