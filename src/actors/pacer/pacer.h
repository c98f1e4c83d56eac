#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "actors/pacer/ticket.h"
#include "actors/turn/actor_turn.h"
#include "actors/turn/deployment.h"
#include "delivery/outcome.h"

// One actor spaces out the mail of all accounts, and one the messages to each URL. Asked for a
// permit, it gives one, or a ticket for a time that it has promised nobody else. So each account in
// a crowd asks only a few times.
namespace sumbucket {

inline constexpr std::uint32_t kMostInFlight = 200;

struct InFlight {
  std::uint64_t number = 0;
  Millis until_ms = 0;  // A host that died never gives it back.

  void fields(auto& field) {
    field(1, number);
    field(2, until_ms);
  }
};

// What is wrong with the provider, until a send gets through.
struct Trouble {
  Outcome::Result result = Outcome::Result::kRetry;
  std::string message;
  Millis since_ms = 0;
  Millis at_ms = 0;

  void fields(auto& field) {
    field(1, "kind", result);
    field(2, "message", message);
    field(3, "sinceMs", since_ms);
    field(4, "atMs", at_ms);
    field.require(result <= Outcome::Result::kNeedsSetup);
  }
};

// The pace and the health of one provider.
struct Throttle {
  // Fractions of a millisecond add up at high rates.
  double next_send_ms = 0;
  std::array<double, 3> queue_ends_ms{};  // For each rank of ticket, after kNew.
  Millis paused_until_ms = 0;
  std::uint32_t pauses_in_a_row = 0;
  std::optional<double> latency_ms;
  std::vector<InFlight> in_flight;
  std::uint64_t permits_given = 0;
  std::optional<Trouble> trouble;
  Millis used_ms = 0;
  std::uint32_t unwatched_permits = 0;  // Since the last that was to be given back.
  Millis avoided_until_ms = 0;          // Mail goes to the next provider meanwhile.
  std::uint32_t outages_in_a_row = 0;

  void fields(auto& field) {
    field(2, next_send_ms);
    field(3, queue_ends_ms);
    field(4, paused_until_ms);
    field(5, pauses_in_a_row);
    field(6, latency_ms);
    field(7, in_flight);
    field(8, permits_given);
    field(9, trouble);
    field(10, used_ms);
    field(11, unwatched_permits);
    field(12, avoided_until_ms);
    field(13, outages_in_a_row);
  }
};

// It is the first provider's throttle.
struct PacerHead : ActorHead, Throttle {
  static constexpr std::string_view kClassName = "pacer";

  std::vector<Throttle> fallbacks;
  // While accounts may be waiting to retry: the settings under which their sends failed.
  std::optional<std::uint32_t> failed_stamp;
  Millis watch_until_ms = 0;
  Millis saved_ms = 0;         // When the head was last sure to be written.
  double yielding_end_ms = 0;  // Of the tickets that give way. They delay only each other.

  void fields(auto& field) {
    field(1, incarnation);
    Throttle::fields(field);
    field(14, failed_stamp);
    field(15, watch_until_ms);
    field(16, saved_ms);
    field(17, fallbacks);
    field(18, yielding_end_ms);
  }
};

inline constexpr std::string_view kMailPacer = "mailer";

struct PacerTurn : TurnOn<PacerHead> {
  PacerTurn(const TurnInput& input, RecallCache& cache, const Deployment& deployment = {})
      : TurnOn(input, cache),
        mailer_stamp(deployment.stamps.mailer),
        is_for_mail(input.name.empty() || input.name == kMailPacer) {
    head.fallbacks.resize(is_for_mail ? deployment.providers.size() - 1 : 0);
  }

  std::uint32_t provider_count() const {
    return static_cast<std::uint32_t>(head.fallbacks.size()) + 1;
  }
  Throttle& throttle(std::uint32_t provider) {
    return provider > 0 && provider < provider_count() ? head.fallbacks[provider - 1] : head;
  }

  std::uint32_t mailer_stamp = 0;
  bool is_for_mail = true;
  bool is_routine = false;  // This turn gave or took back a permit, and met no trouble.
};

struct Ask {
  Ticket::Rank rank = Ticket::Rank::kNew;
  std::optional<std::uint32_t> provider;     // It must be this one.
  double sends_per_second = 0;               // For a URL. Providers have the deployment's.
  std::optional<std::uint32_t> declined_by;  // Another is to be tried before this one.
  bool gives_way = false;  // It takes only a turn that nobody else is waiting for.

  void fields(auto& field) {
    field("rank", rank);
    field("provider", provider);
    field("sendsPerSecond", sends_per_second);
    field("declinedBy", declined_by);
    field("givesWay", defaulted(gives_way));
  }
};

// With a ticket, the account must wait. Otherwise it may send, and then gives back `number`, if
// any.
struct Permit {
  std::optional<std::uint64_t> number;
  std::optional<Ticket> ticket;
  std::uint32_t provider = 0;

  void fields(auto& field) {
    field("provider", provider);
    field("permit", number);
    field("ticket", ticket);
  }
};

struct SendNews {
  std::optional<std::uint64_t> permit;
  std::optional<Outcome> outcome;
  std::uint32_t provider = 0;

  void fields(auto& field) {
    field("provider", provider);
    field("permit", permit);
    field("outcome", outcome);
  }
};

// By Little's law, rate x latency sends are under way. Twice that leaves room for the slow ones.
std::uint32_t in_flight_limit(const Throttle& throttle, double sends_per_second);
std::uint32_t in_flight_count(const Throttle& throttle, Millis now_ms);
// When the last ticket that was given out comes due.
Millis queue_end_ms(const Throttle& throttle);

// The first provider that is not being avoided. If all are, the one that has rested longest.
std::uint32_t choose_provider(PacerTurn& turn);
// That, unless the email's own history speaks for another.
std::uint32_t provider_for(PacerTurn& turn, const Ask& ask);

// For an ask that gives way. None if the provider is free now.
std::optional<Ticket> give_way(PacerTurn& turn, double sends_per_second, std::uint32_t provider);

std::variant<InFlight, Ticket> ask_to_send(PacerTurn& turn, Ticket::Rank rank,
                                           double sends_per_second, std::uint32_t provider = 0);

// As `ask_to_send`. While the provider is well and nobody waits, most permits need not come back.
Permit permit_send(PacerTurn& turn, Ticket::Rank rank, double sends_per_second,
                   std::uint32_t provider = 0);

void return_permit(PacerTurn& turn, std::uint64_t number, std::uint32_t provider = 0);
void learn_from(PacerTurn& turn, const Outcome& outcome, std::uint32_t provider = 0);

// True once, after the settings under which sends failed have changed. The accounts that wait to
// retry are then to be woken.
bool notice_new_settings(PacerTurn& turn);

Commit commit(PacerTurn& turn);

}  // namespace sumbucket
