#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.h"
#include "delivery/outcome.h"
#include "ledger/event_log.h"
#include "policy/reason.h"
#include "recap/totals.h"

namespace sumbucket {

inline constexpr std::string_view kEmailName = "email";  // Of a destination, and of its channel.

// Events that still count in a recap, but whose details were dropped to make room.
struct Dropped {
  std::uint64_t count = 0;
  Totals totals;

  void fields(auto& field) {
    field(1, count);
    field(2, totals);
  }
};

// A feed's item that a message is to become part of, as long as its events still end there.
struct EarlierPart {
  std::uint64_t number = 0;
  std::uint64_t end = 0;

  void fields(auto& field) {
    field(1, number);
    field(2, end);
  }
};

// A closed bucket, for any destination, from then until `retention` after it is settled.
struct Email {
  // The numbers are stored.
  enum class State : std::uint8_t {
    kPending,
    kSent,
    kFailed,
    kExpired,
    kMuted,
    kUnsubscribed,
    kSuppressed,
    kCancelled,  // Newer states of its alerts replaced all its events, or its destination was
                 // removed.
    kSeen
  };

  // In its link. After a restore from a backup, its number may be that of another email.
  Hash64 nonce{};
  std::string stream;
  EventRange events;  // Cancelled ones keep their numbers, and dropped ones are outside it.
  std::uint64_t count = 0;
  std::uint64_t detail_bytes = 0;
  Dropped dropped;
  Totals totals;  // Known once it is rendered.
  Millis oldest_ms = 0;
  Millis newest_ms = 0;
  Millis closed_ms = 0;
  Reason reason = Reason::kFirst;
  std::string new_type;  // With `headsUp`, one that its storm had not had.
  bool has_waited_repeats = false;
  Millis next_repeat_ms = kNever;  // When more of those would go.
  bool has_kinds = false;          // Its KindTable is stored.

  State state = State::kPending;
  Millis settled_ms = kNever;
  std::uint32_t attempts = 0;
  std::string error;
  std::string response;  // What the provider said on taking it.
  std::string warning;   // From rendering.

  // Counts renderings. A resend or a new address renders afresh, under a new idempotency key.
  std::uint32_t edition = 0;
  std::string address;
  std::string
      frozen;  // The rendered message, opaque to the core; kept while pending, or in a feed.
  std::string destination{kEmailName};
  std::vector<Try> tries;
  std::string secret;  // A transactional event in full, for as long as it may have to be rendered.
  std::optional<EarlierPart> continues;

  void fields(auto& field) {
    field(1, stream);
    field(2, events);
    field(3, count);
    field(4, detail_bytes);
    field(5, dropped);
    field(6, totals);
    field(7, oldest_ms);
    field(8, newest_ms);
    field(9, closed_ms);
    field(10, reason);
    field(11, state);
    field(12, settled_ms);
    field(13, attempts);
    field(14, error);
    field(15, response);
    field(16, warning);
    field(17, edition);
    field(18, address);
    field(19, frozen);
    field(20, nonce);
    field(22, has_kinds);
    field(23, destination);
    field(24, tries);
    field(30, secret);
    field(31, continues);
    field(40, new_type);
    field(41, has_waited_repeats);
    if (has_waited_repeats) field(42, next_repeat_ms);
    field.require(state <= Email::State::kSeen);
  }
};

constexpr std::array<std::string_view, 9> names_of(Email::State /*state*/) {
  return {"pending",      "sent",       "failed",    "expired", "muted",
          "unsubscribed", "suppressed", "cancelled", "seen"};
}

// An email as messages show it.
struct NumberedEmail {
  std::uint64_t number = 0;
  Email email;

  void fields(auto& field) {
    field("number", number);
    field("nonce", email.nonce);
    field("stream", email.stream);
    field("destination", email.destination);
    field("tries", email.tries);
    field("state", email.state);
    field("reason", name_of(email.reason));
    field("count", email.count);
    field("newType", nullable(email.new_type));
    field("hasWaitedRepeats", email.has_waited_repeats);
    field("nextRepeatAtMs", nullable(email.next_repeat_ms));
    field("dropped", email.dropped.count);
    field("positions", email.events.size());
    field("types", email.totals.ranked());
    field("otherCount", email.totals.other());
    field("oldestAtMs", email.oldest_ms);
    field("newestAtMs", email.newest_ms);
    field("closedAtMs", email.closed_ms);
    field("settledAtMs", nullable(email.settled_ms));
    field("address", nullable(email.address));
    field("attempts", email.attempts);
    field("error", nullable(email.error));
    field("response", nullable(email.response));
    field("warning", nullable(email.warning));
  }
};

}  // namespace sumbucket
