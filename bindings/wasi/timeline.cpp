#include "timeline.h"

#include "base/hash.h"
#include "replay/replay.h"

namespace sumbucket::wasi {

void Timeline::add(Millis at_ms, std::string_view account, std::string_view type) {
  run_until(at_ms - 1);
  // Sweeping only when the map has doubled keeps the cost per event constant.
  if (accounts_.size() > 2 * accounts_after_forgetting_) forget_idle_accounts(at_ms);

  auto found = accounts_.find(account);
  if (found == accounts_.end()) found = accounts_.try_emplace(std::string(account)).first;
  auto& [name, state] = *found;
  state.gathering.at_ms = at_ms;
  join(state.gathering, type_hash_of(type));
  schedule(name, state, at_ms);
}

void Timeline::run_until(Millis now_ms) {
  while (!agenda_.empty() && next_wake_ms() <= now_ms) {
    const auto [wake_ms, name] = *agenda_.begin();
    wake(name, wake_ms);
  }
}

void Timeline::wake(std::string_view name, Millis now_ms) {
  Account& account = accounts_.find(name)->second;
  const auto send = [&](const Bucket& bucket) { on_send_(name, bucket); };
  send_if_due(account.stream, now_ms, send);
  if (account.gathering.count > 0) {
    arrive(account.stream, std::exchange(account.gathering, {.count = 0}), policy_);
    send_if_due(account.stream, now_ms, send);
  }
  schedule(name, account, account.stream.bucket.due_ms);
}

void Timeline::schedule(std::string_view name, Account& account, Millis wake_ms) {
  if (account.wake_ms == wake_ms) return;
  if (account.wake_ms != kNever) agenda_.erase({account.wake_ms, name});
  account.wake_ms = wake_ms;
  if (wake_ms != kNever) agenda_.emplace(wake_ms, name);
}

// This changes no decision: the stream would forget all it knows at its next event anyway.
void Timeline::forget_idle_accounts(Millis now_ms) {
  std::erase_if(accounts_, [&](const auto& entry) {
    const Account& account = entry.second;
    return account.wake_ms == kNever && now_ms - account.stream.pace.last_arrival_ms >= kForgetMs;
  });
  accounts_after_forgetting_ = accounts_.size();
}

}  // namespace sumbucket::wasi
