// The operations of an address.
#include "actors/address/address.h"
#include "actors/engine.h"
#include "actors/turn/notifying.h"

namespace sumbucket {
namespace {

struct OptOut {
  std::string account;
  bool opted_out = false;
  Tidings tidings;

  void fields(auto& field) {
    field("account", account);
    field("optedOut", opted_out);
    tidings.fields(field);
  }
};

struct SuppressionChange {
  std::optional<Suppression> suppression;
  Tidings tidings;

  void fields(auto& field) {
    field("suppression", suppression);
    tidings.fields(field);
  }
};

AddressStatus on_read(AddressTurn& turn, Context& /*context*/, AddressQuery& query) {
  return {standing_of(turn, query.account), turn.head.suppression};
}

void on_opt_out(AddressTurn& turn, Context& /*context*/, OptOut& change) {
  set_opted_out(turn, change.account, change.opted_out, std::move(change.tidings));
}

void on_suppress(AddressTurn& turn, Context& /*context*/, SuppressionChange& change) {
  if (change.suppression) change.suppression->at_ms = turn.now_ms;
  set_suppression(turn, std::move(change.suppression), std::move(change.tidings));
}

void on_absorb(AddressTurn& turn, Context& /*context*/, PlainText& stored_head) {
  AddressHead imported;
  if (turn.store.parse(kHeadKey, stored_head.text, imported)) absorb(turn, std::move(imported));
}

void on_notify(AddressTurn& turn, Context& /*context*/, Notice& notice) {
  turn.head.choices.push(std::move(notice), turn.now_ms);
}

void on_wake(AddressTurn& turn, Context& context, Nothing& /*args*/) {
  send_notice(turn.head.choices, context, kRecipientNotices, "settle");
  send_notice(turn.head.deliveries, context, kDeliveryNotices, "settleDelivery");
}

void on_settle(AddressTurn& turn, Context& context, std::string& id) {
  settle_notice(turn.head.choices, context, id);
}

void on_settle_delivery(AddressTurn& turn, Context& context, std::string& id) {
  settle_notice(turn.head.deliveries, context, id);
}

constexpr std::array kAddressOperations{
    operation<on_read>("read", Access::kRead),
    operation<on_opt_out>("optOut", Access::kWrite),
    operation<on_suppress>("suppress", Access::kWrite),
    operation<on_notify>("notify", Access::kWrite),
    operation<on_absorb>("absorb", Access::kWrite),
    operation<on_wake>("wake", Access::kInternal),
    operation<on_settle>("settle", Access::kInternal),
    operation<on_settle_delivery>("settleDelivery", Access::kInternal),
};

}  // namespace

const ActorClass kAddressClass{AddressHead::kClassName, kAddressOperations, take_turn<AddressTurn>};

}  // namespace sumbucket
