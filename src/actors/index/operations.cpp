// The operations of an index shard.
#include "actors/engine.h"
#include "actors/index/index.h"
#include "actors/index/waking.h"

namespace sumbucket {
namespace {

void on_report(IndexTurn& turn, Context& /*context*/, Batch<AccountNews>& batch) {
  for (const auto& [account, report] : batch.all) {
    if (report) {
      take_report(turn, account, *report);
    } else {
      forget_account(turn, account);
    }
  }
}

void on_wake(IndexTurn& turn, Context& context, Nothing& /*args*/) {
  tidy(turn);
  start_waking_wave(turn, context);
}

Listings on_accounts(IndexTurn& turn, Context& /*context*/, ListingQuery& query) {
  return list_accounts(turn, query);
}

std::vector<std::string> on_names(IndexTurn& turn, Context& /*context*/, NameQuery& query) {
  return list_names(turn, query);
}

std::vector<UsageSlot> on_usage(IndexTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return list_usage(turn);
}

ShardTotals on_totals(IndexTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return add_up(turn);
}

constexpr std::array kIndexOperations{
    operation<on_accounts>("accounts", Access::kRead),
    operation<on_names>("names", Access::kRead),
    operation<on_usage>("usage", Access::kRead),
    operation<on_totals>("totals", Access::kRead),
    operation<on_report>("report", Access::kInternal),
    operation<wake_retrying>("wakeRetrying", Access::kInternal),
    operation<wake_held>("wakeHeld", Access::kInternal),
    operation<end_waking_wave>("endWave", Access::kInternal),
    operation<on_wake>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kIndexClass{IndexHead::kClassName, kIndexOperations, take_turn<IndexTurn>};

}  // namespace sumbucket
