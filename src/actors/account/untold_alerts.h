#pragma once

#include <functional>

#include "actors/account/turn.h"
#include "ledger/event.h"

// A source passes on each repeat of a firing alert. Only a destination that never heard of the
// alert takes it: one that was muted, unsubscribed or out of reach when it began.
namespace sumbucket {

// The destinations that have yet to hear of the event's alert. Asking keeps them from forgetting.
Readers untold_of(Turn& turn, const Event& event);

// After an alert's state is taken in: these destinations will hear of it, and those will not.
void note_told(Turn& turn, const Event& event, Readers told);
void note_untold(Turn& turn, const Event& event, Readers untold);

// For pending events that will not be sent after all.
void note_withdrawn(Turn& turn, std::uint32_t slot, const std::function<bool(Key)>& is_withdrawn);
void note_withdrawn(Turn& turn, const EventRange& events);

Millis untold_expiry_ms(const Head& head);
void expire_untold(Turn& turn);

}  // namespace sumbucket
