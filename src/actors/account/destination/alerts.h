#pragma once

#include <functional>

#include "actors/account/turn.h"
#include "ledger/event.h"

// A source passes on each repeat of a firing alert. Only a destination that never heard of the
// alert takes it: one that was muted, unsubscribed or out of reach when it began.
namespace sumbucket {

// The destinations that have yet to hear of the event's alert. Asking keeps them from forgetting.
Readers untold_of(Turn& turn, const Event& event);

// For an alert's end, the destinations that had heard of it.
Readers awaiting_end(Turn& turn, const Event& event);

// A source paces each of its alerts, so no allowance turns an urgent one away. Those that come
// together are gathered instead, for longer once `sent` has spent the stream's allowance.
Millis urgent_alert_due_ms(const Budget& sent, bool is_spent, Millis now_ms);

// After an alert's state is taken in.
void note_alert(Turn& turn, const Event& event, const Sifted& sifted);

// For pending events that will not be sent after all.
void note_withdrawn(Turn& turn, std::uint32_t slot, const std::function<bool(Key)>& is_withdrawn);
void note_withdrawn(Turn& turn, const EventRange& events);

// In the tables that are open, drops the states whose events are no longer pending. So whatever
// ends an event's wait must open its destination's.
void review_alerts(Head& head);

Millis untold_expiry_ms(Turn& turn);
void expire_untold(Turn& turn);

}  // namespace sumbucket
