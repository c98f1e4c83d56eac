// One token of a sender whose signature covers the token but not the event. It remembers which
// event the token came with, so that no other can borrow the signature.
#include "actors/engine.h"

namespace sumbucket {

struct NonceHead : ActorHead {
  static constexpr std::string_view kClassName = "nonce";

  std::string event;    // A digest of it.
  Millis until_ms = 0;  // When the signature is too old to be taken anyway.

  void fields(auto& field) {
    field(1, "event", event);
    field(2, "untilMs", until_ms);
  }
};

using NonceTurn = TurnOn<NonceHead>;

Commit commit(NonceTurn& turn) {
  if (turn.head.until_ms <= turn.now_ms) return {};
  return {.head = encode(kHeadKey, turn.head), .wake_ms = turn.head.until_ms};
}

namespace {

// False if the token belongs to another event.
bool on_claim(NonceTurn& turn, Context& /*context*/, NonceHead& claim) {
  turn.changes_nothing = turn.exists;
  if (!turn.exists) turn.head = claim;
  return turn.head.event == claim.event;
}

constexpr std::array kNonceOperations{
    operation<on_claim>("claim", Access::kWrite),
    operation<just_commit<NonceTurn>>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kNonceClass{NonceHead::kClassName, kNonceOperations, take_turn<NonceTurn>};

}  // namespace sumbucket
