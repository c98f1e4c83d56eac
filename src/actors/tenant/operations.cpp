// One tenant's settings. Hosts keep what they read for a while, so accounts seldom reach this
// actor.
#include "actors/engine.h"

namespace sumbucket {

struct TenantHead : ActorHead {
  static constexpr std::string_view kClassName = "tenant";

  std::string json;  // As the user gave it. The host renders by it.
  TenantPolicy policy;

  void fields(auto& field) {
    field(1, "json", json);
    field(2, "policy", policy);
  }
};

using TenantTurn = TurnOn<TenantHead>;

Commit commit(TenantTurn& turn) {
  if (!turn.exists && turn.head.json.empty()) return {};
  return {.head = encode(kHeadKey, turn.head)};
}

namespace {

void on_put(TenantTurn& turn, Context& /*context*/, TenantHead& given) { turn.head = given; }

std::optional<TenantHead> on_read_tenant(TenantTurn& turn, Context& /*context*/,
                                         Nothing& /*args*/) {
  return turn.exists ? std::optional(turn.head) : std::nullopt;
}

TenantPolicy on_policy(TenantTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return turn.head.policy;
}

constexpr std::array kTenantOperations{
    operation<on_put>("put", Access::kWrite),
    operation<on_read_tenant>("read", Access::kRead),
    operation<on_policy>("policy", Access::kRead),
    operation<just_commit<TenantTurn>>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kTenantClass{TenantHead::kClassName, kTenantOperations, take_turn<TenantTurn>};

}  // namespace sumbucket
