#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "account/turn.h"

// From a due bucket to a settled email: close, render, freeze and lease, send, settle.
namespace sumbucket {

// A recap lists this many of its first and of its newest events.
inline constexpr std::uint32_t kFirstListed = 5;
inline constexpr std::uint32_t kNewestListed = 15;

// What the host needs to render an email.
struct Draft {
  std::uint64_t number = 0;
  Email email;
  std::vector<ReadEvent> first;
  std::vector<ReadEvent> newest;
};

struct Rendering {
  std::uint64_t number = 0;
  std::string frozen;
  std::string error;  // Set instead when rendering failed.
};

// An email that the host may send, once the turn is committed.
struct Claim {
  std::uint64_t number = 0;
  std::uint32_t attempt = 0;
  std::string frozen;
};

struct ClaimResult {
  // Like a store's needs: if any, the host renders them and runs the operation again.
  std::vector<Draft> drafts;
  std::vector<Claim> claims;
};

struct Outcome {
  enum class Kind : std::uint8_t { kSent, kRetry, kRefused };

  std::uint64_t number = 0;
  std::uint32_t attempt = 0;
  Kind kind = Kind::kSent;
  std::string error;
};

// Turns each due bucket into an email, if there is an address and the stream's slot is free.
void close_due_buckets(Turn& turn);

// Freezes and leases the emails that are due.
ClaimResult claim_due_emails(Turn& turn, std::span<const Rendering> renderings);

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
