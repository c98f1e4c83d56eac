#pragma once

#include "actors/account/turn.h"

// When pending mail may go: the policy's deadline, put off by the recipient's hours and the pacer.
namespace sumbucket {

struct Release {
  Millis at_ms = kNever;
  Reason reason = Reason::kFirst;
};

// These two leave the pacer out.
Release release_of(const Turn& turn, const Lane& lane);
Millis release_ms(const Turn& turn, const OutboxEntry& entry);

// Whether a recap that came due now would have to wait for the recipient.
bool is_resting(const Turn& turn, std::uint32_t slot);

inline bool is_urgent(const Lane& lane) { return lane.purpose == Lane::Purpose::kUrgent; }

// Before this, the hold and the pacer need not be asked for the lane's mail.
Millis ticket_ms(const Turn& turn, const Lane& lane);

// Whether the host has room for one more of this lane's emails, and the account is within its
// share.
bool may_start_send(const Turn& turn, const Lane& lane);

// The bucket, or the undelivered email, that is first in line.
struct NextSend {
  Millis at_ms = kNever;
  std::uint32_t lane = 0;
  bool is_bucket = false;
};

// Of those that are due, one that can start comes first, and then an urgent one. With a slot,
// only that destination's.
NextSend next_send(const Turn& turn, std::optional<std::uint32_t> slot = std::nullopt);
inline Millis next_send_ms(const Turn& turn) { return next_send(turn).at_ms; }

// Its place in the outbox.
std::optional<std::size_t> first_due_entry(const Turn& turn, std::uint32_t lane);

// When to wake for it. Urgent mail goes to the front of a backlog, and an
// account that was just served goes to the back.
Millis queue_place_ms(const Turn& turn);

}  // namespace sumbucket
