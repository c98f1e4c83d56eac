#pragma once

#include <cstdint>
#include <string>

#include "account/turn.h"

// From a due bucket to a settled email: close, claim (see claims.h), send, settle.
namespace sumbucket {

struct Outcome {
  enum class Kind : std::uint8_t { kSent, kRetry, kRefused };

  std::uint64_t number = 0;
  std::uint32_t attempt = 0;
  Kind kind = Kind::kSent;
  std::string error;
};

// Turns each due bucket into an email, if there is an address and the stream's slot is free.
void close_due_buckets(Turn& turn);

// Ends an attempt that met a passing fault.
void retry_later(Turn& turn, OutboxEntry& entry, const std::string& error);

void renew_lease(Turn& turn, std::uint64_t number, std::uint32_t attempt);

void settle(Turn& turn, const Outcome& outcome);

// Takes an email out of the outbox for good, and moves its events to that state's counter.
void finish_email(Turn& turn, std::uint64_t number, Email email, Email::State state, Millis at_ms);

// Makes all that is pending due now, retries included. Returns how many events that is.
std::uint64_t flush(Turn& turn);

// Queues a failed email again, for the account's present address.
void resend(Turn& turn, std::uint64_t number);

Millis next_send_ms(const Turn& turn);

}  // namespace sumbucket
