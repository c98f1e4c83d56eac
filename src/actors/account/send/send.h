#pragma once

#include <span>

#include "actors/account/send/draft.h"
#include "actors/index/report.h"
#include "actors/pacer/pacer.h"

// The one way out for a message, to any destination. This is the machine; steps.h has the messages
// that move it.
namespace sumbucket {

enum class SendState : std::uint8_t {
  kOpen,     // It waits: as a bucket that gathers events, or in the outbox after a failure.
  kDue,      // Its last wait has ended. The hold, its address and its pacer are asked.
  kCleared,  // It has its permit. Its events are read, over several turns if need be, and rendered.
  kFrozen,   // Its bytes are stored, so that every attempt sends the same.
  kLeased,   // The host is sending it. If the lease runs out, it is due again.
  kSettled,  // Sent, or given up.
};

// What a send carries from each step to the next.
struct Sending {
  Hash64 incarnation{};  // An account that is erased meanwhile numbers its emails from 1 again.
  std::uint32_t slot = 0;
  std::string address;
  std::string pacer;      // Empty for none.
  bool has_room = false;  // The host already counts it as a send under way.
  Permit permit;
  std::uint64_t number = 0;  // These two once it is leased.
  std::uint32_t attempt = 0;

  void fields(auto& field) {
    field("incarnation", incarnation);
    field("slot", slot);
    field("address", address);
    field("pacer", pacer);
    field("hasRoom", has_room);
    field("permit", permit);
    field("number", number);
    field("attempt", attempt);
  }
};

// Open, due or leased. Being cleared is not stored, and leasing follows freezing in one turn.
SendState state_of(const Turn& turn, const OutboxEntry& entry);

// Open to due: queue.cpp.

// The bucket, or the email in the outbox, that is first in line.
struct NextSend {
  Millis at_ms = kNever;
  std::uint32_t lane = 0;
  bool is_bucket = false;
};

// Of those that are due, one that can start comes first, and then an urgent one.
NextSend next_send(const Turn& turn, Readers destinations = kAllReaders);
// The first in line, if it is due and nothing else keeps it from starting.
std::optional<NextSend> due_send(const Turn& turn, Readers destinations = kAllReaders);
OutboxEntry* first_due_entry(Turn& turn, std::uint32_t lane);
// Whether the host has room for one more of this lane's emails, and the account is within its
// share.
bool may_start_send(const Turn& turn, const Lane& lane);
// When to wake for the next send. Urgent mail goes to the front of a backlog, and an account that
// was just served goes to the back.
Millis queue_place_ms(Turn& turn);

// Turns a bucket into an email in the outbox. `secret` is as in Email.
void close_bucket(Turn& turn, std::uint32_t lane_index, std::string_view secret = {});
// A paced destination's buckets stay open, and grow, until they are cleared.
void close_due_buckets(Turn& turn);
// Makes all that is pending due now, retries included. Returns how many events that is.
std::uint64_t flush(Turn& turn);
// Queues a failed email again, for its destination's present address.
void resend(Turn& turn, std::uint64_t number);

// Cleared to leased: leasing.cpp.

struct Rendering {
  std::uint64_t number = 0;
  std::string frozen;
  std::string error;    // Set instead when rendering failed.
  std::string warning;  // Such as a template that failed, and gave way to the default.
};

// The host may send it once the turn is committed.
struct Leased {
  std::uint64_t number = 0;
  std::uint32_t attempt = 0;
  std::string frozen;
};

struct Progress {
  // Like a store's needs: if any, the host renders them and runs the operation again.
  std::vector<Draft> drafts;
  std::vector<Leased> leased;
  bool is_reading = false;  // A large recap stays cleared for another turn.
};

Draft draft_of(const Turn& turn, std::uint32_t slot, std::uint64_t number, Email email,
               Digest digest);
// A paced destination's permit is for one email, and any other's for all that are due.
Progress use_permit(Turn& turn, const Sending& send, std::span<const Rendering> renderings);
void renew_lease(Turn& turn, std::uint64_t number, std::uint32_t attempt);

// Leased to settled, or open again: settling.cpp.

// Returns what to tell the index, unless the email is no longer in the outbox.
std::optional<Report> finish_attempt(Turn& turn, Hash64 incarnation, const Outcome& outcome);
void retry_later(Turn& turn, OutboxEntry& entry, const Outcome& outcome);
// Takes an email out of the outbox for good, and moves its events to that state's counter.
void finish_email(Turn& turn, std::uint64_t number, Email email, Email::State state, Millis at_ms);
// What `address` has just said. Does nothing if the destination's address has changed since.
void accept_standing(Turn& turn, std::uint32_t slot, const std::string& address, Standing standing);
// Settles what is pending, and not with a provider, for addresses that must not be mailed.
void withhold_pending(Turn& turn);

}  // namespace sumbucket
