#include "account/turn.h"

#include <algorithm>

#include "account/retention.h"
#include "account/sending.h"

namespace sumbucket {
namespace {

// The clock or the deployment's settings may have changed since the head was written.
void catch_up(Turn& turn) {
  for (Lane& lane : turn.head.lanes) {
    follow_clock(lane.stream, turn.now_ms);
    const Bucket& bucket = lane.stream.bucket;
    if (bucket.count > 0 && bucket.due_ms - bucket.opened_ms > turn.policy.max_wait_ms) {
      reconsider(lane.stream, turn.policy);
    }
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    entry.due_ms = std::min(entry.due_ms, turn.now_ms + kLongestBackOffMs);
  }
}

bool holds_nothing(const Head& head) {
  const bool has_settings =
      (!head.address.empty() && !head.address_is_own_id) || !head.policy.empty();
  return !has_settings && head.lanes.empty() && head.ids.expires_ms == kNever;
}

}  // namespace

Turn::Turn(const TurnInput& input, IdCache& cache)
    : config(input.config),
      now_ms(input.now_ms),
      store(input.pages),
      exists(input.head.has_value()),
      cache_(cache),
      cache_token_(input.cache_token) {
  if (!exists) {
    head.incarnation = input.fresh_incarnation;
    if (store.is_empty() == false) store.fail(damaged(kHeadKey, "is missing"));
  } else if (std::optional<Fault> fault = decode(kHeadKey, *input.head, head)) {
    store.fail(std::move(*fault));
    return;
  }
  policy = changed(config.policy, head.policy);
  catch_up(*this);
}

bool Turn::require_account() {
  if (!exists) store.fail({Fault::Code::kNotFound, "No such account"});
  return exists;
}

CachedIds* Turn::ids() {
  CachedIds& cached = cache_.open(cache_token_);
  return load_ids(head.ids, head.incarnation, store, now_ms, cached) ? &cached : nullptr;
}

std::optional<Email> Turn::require_email(std::uint64_t number) {
  if (!require_account()) return std::nullopt;
  std::optional<Email> email;
  if (number < head.next_email) email = store.get<Email>(email_key(number));
  if (email && !is_past_retention(*this, *email)) return email;
  if (store.ok()) store.fail({Fault::Code::kNotFound, "No such email, or its retention has ended"});
  return std::nullopt;
}

void Turn::note_error(std::string error) {
  head.last_error = std::move(error);
  head.last_error_ms = now_ms;
}

Commit commit(Turn& turn) {
  close_due_buckets(turn);
  if (holds_nothing(turn.head)) return {};
  return {.head = encode(kHeadKey, turn.head),
          .writes = std::move(turn.store.writes()),
          .wake_ms = std::min(next_send_ms(turn), next_tidy_ms(turn))};
}

}  // namespace sumbucket
