#include "actors/index/waking.h"

#include "delivery/retry.h"
#include "ledger/spaces.h"

namespace sumbucket {
namespace {

// A wave takes whole pages, so it has under twice as many. A Worker on the Free plan may make
// 1,000.
constexpr std::size_t kWaveFullCalls = kAccountsPerPage;

void begin_round(IndexTurn& turn) {
  Waking& waking = turn.head.waking;
  turn.changes_nothing = !turn.exists;
  waking.next_page = 0;
  waking.at_ms = turn.now_ms;
}

}  // namespace

void wake_held(IndexTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.head.waking.wakes_held = true;
  begin_round(turn);
}

void wake_retrying(IndexTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.head.waking.wakes_retrying = true;
  begin_round(turn);
}

void start_waking_wave(IndexTurn& turn, Context& context) {
  Waking& waking = turn.head.waking;
  if (waking.at_ms > turn.now_ms) return;
  Task task{.failure_event = "mail-not-released"};
  const KeyRange rest{key_of(kListingSpace, waking.next_page),
                      key_of(kListingSpace, kPagesPerShard)};
  turn.store.scan<std::vector<Listing>>(rest, kPagesPerShard, [&](Key key, auto& page) {
    for (Listing& listing : page) {
      if (waking.wakes_held && listing.summary.is_held) {
        task.calls.push_back({"account", std::move(listing.account), "resume", "null"});
      } else if (waking.wakes_retrying && !listing.summary.error.empty()) {
        task.calls.push_back({"account", std::move(listing.account), "refresh", "null"});
      }
    }
    waking.next_page = key + 1 - key_of(kListingSpace, 0);
    return task.calls.size() < kWaveFullCalls;
  });
  if (task.calls.size() < kWaveFullCalls || waking.next_page == kPagesPerShard) {
    waking = {};
  } else {
    // The accounts of a wave that a crash cuts short wake by themselves, later.
    waking.at_ms = turn.now_ms + turn.lease_ms;
    task.onward = message_of("endWave", Nothing{});
  }
  if (!task.calls.empty()) context.start(std::move(task));
}

void end_waking_wave(IndexTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.changes_nothing = turn.head.waking.at_ms == kNever;
  turn.head.waking.at_ms = turn.now_ms;
}

}  // namespace sumbucket
