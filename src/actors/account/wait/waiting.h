#pragma once

#include "actors/account/turn.h"

namespace sumbucket {

// What a bucket, or a message in the outbox, waits for by itself: its policy or its retry, and then
// the recipient's digest time or quiet hours.
Wait own_wait(const Turn& turn, const Lane& lane);
Wait own_wait(const Turn& turn, const OutboxEntry& entry);

// What the lane waits for with its destination and its account.
Wait shared_wait(const Turn& turn, const Lane& lane);

// The last of both, as the status shows it.
Wait wait_of(const Turn& turn, const Lane& lane);
Wait wait_of(const Turn& turn, const OutboxEntry& entry);

// The recipient's pause delays all but transactional mail, and the feed.
Wait pause_of(const Turn& turn, std::uint32_t slot);

// When the lane's next message would go, if only repeats came. kNever if that cannot be said.
Millis next_repeat_ms(const Turn& turn, const Lane& lane);

// What came of its last attempt.
Reason reason_of(const OutboxEntry& entry);

// Whether a recap that came due now would have to wait for the recipient.
bool is_resting(const Turn& turn, std::uint32_t slot);

}  // namespace sumbucket
