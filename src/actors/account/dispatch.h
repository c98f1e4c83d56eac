#pragma once

#include <optional>
#include <string>

#include "actors/account/claims.h"
#include "actors/account/withholding.h"
#include "actors/index/report.h"
#include "actors/pacer/pacer.h"
#include "actors/turn/context.h"

// The steps of a send: ask the hold and the address, ask the pacer, freeze and lease, deliver,
// settle, report.
//
// A small account's mail goes "early": it is frozen and leased in the commit that takes its event
// in, and the three are asked afterwards. That saves a commit and a wake-up. If one says no, the
// lease is taken back. Destinations other than email have no address to ask.
namespace sumbucket {

inline constexpr Millis kSendTimeoutMs = 2 * kMinuteMs;

// One attempt at one email. An account that is erased meanwhile numbers its emails from 1 again.
struct Attempt {
  Hash64 incarnation{};
  std::uint64_t number = 0;
  std::uint32_t count = 0;
  std::optional<std::uint64_t> permit;  // To give back to the pacer.
  std::string pacer{kMailPacer};
  std::uint32_t provider = 0;

  void fields(auto& field) {
    field("incarnation", incarnation);
    field("number", number);
    field("count", count);
    field("permit", permit);
    field("pacer", pacer);
    field("provider", provider);
  }
};

// What has been learnt so far, carried from each step to the next.
struct Clearing {
  Verdict verdict;
  Ask ask;
  std::uint32_t slot = 0;
  std::string pacer{kMailPacer};
  Grant grant;
  std::optional<Attempt> early;

  void fields(auto& field) {
    field("address", verdict.address);
    field("standing", verdict.standing);
    field("ask", ask);
    field("slot", slot);
    field("pacer", pacer);
    field("grant", grant);
    field("early", early);
  }
};

void ask_to_render(Context& context, std::vector<Draft>& drafts);
Deliver delivery_of(const Turn& turn, Context& context, std::uint32_t slot, std::uint32_t provider,
                    std::string_view frozen);

// Asks `address` what it wishes for this account.
Task asking_address(const Context& context, const std::string& address, Message onward);
// Its answer. If there is none, the turn fails.
std::optional<Verdict> verdict_from(Turn& turn, const Context& context, const std::string& address);

// Tells those who are watching the feed to read it again.
void announce_feed(Context& context);

// With no report, takes the account off the index.
Task reporting(const Context& context, std::optional<Report> report);

// After events are taken in: sends early what is due, or else tells the index what is waiting.
void follow_intake(Turn& turn, Context& context);

void on_wake(Turn& turn, Context& context, Nothing& args);
void send_early(Turn& turn, Context& context, Nothing& args);
void hear_address(Turn& turn, Context& context, Clearing& clearing);
void hear_pacer(Turn& turn, Context& context, Clearing& clearing);
void claim_cleared(Turn& turn, Context& context, Clearing& clearing);
void renew_attempt(Turn& turn, Context& context, Attempt& attempt);
void settle_delivery_notice(Turn& turn, Context& context, std::string& id);
void settle_attempt(Turn& turn, Context& context, Attempt& attempt);

}  // namespace sumbucket
