#include "actors/account/views/failures.h"

#include <algorithm>

#include "actors/account/timer/retention.h"
#include "actors/account/wait/waiting.h"

namespace sumbucket {
namespace {

constexpr std::size_t kMaxFailedListed = 100;
constexpr std::uint32_t kEmailsPerFailureRead = 5000;

bool is_asked_for(const FailedDelivery& delivery, const FailureQuery& query) {
  return (!delivery.is_final || delivery.at_ms >= query.since_ms) &&
         delivery.at_ms <= query.until_ms &&
         query.cause.value_or(delivery.cause) == delivery.cause &&
         query.provider.value_or(delivery.provider) == delivery.provider;
}

// Otherwise it waits for its time, or for its turn.
bool is_hindrance(Reason reason) {
  return reason == Reason::kNoAddress || reason == Reason::kStopped || reason == Reason::kHold;
}

std::vector<FailedDelivery> stuck_deliveries(const Turn& turn) {
  const Head& head = turn.head;
  std::vector<FailedDelivery> stuck;
  const auto add = [&](const Lane& lane, FailedDelivery delivery) {
    delivery.stream = lane.name;
    delivery.destination = head.destinations[lane.slot].name;
    stuck.push_back(std::move(delivery));
  };
  for (const OutboxEntry& entry : head.outbox) {
    const Reason reason = wait_of(turn, entry).reason;
    if (entry.error.empty() && !is_hindrance(reason)) continue;
    add(head.lanes[entry.lane],
        {.number = entry.email,
         .cause = std::string(name_of(is_hindrance(reason) ? reason : reason_of(entry))),
         .at_ms = entry.queued_ms,
         .count = entry.event_count,
         .provider = entry.tries.empty() ? "" : entry.tries.back().provider,
         .error = entry.error});
  }
  for (const Lane& lane : head.lanes) {
    const Bucket& bucket = lane.stream.bucket;
    const Reason reason = wait_of(turn, lane).reason;
    if (bucket.count > 0 && is_hindrance(reason))
      add(lane, {.cause = std::string(name_of(reason)),
                 .at_ms = bucket.opened_ms,
                 .count = bucket.count});
  }
  return stuck;
}

FailedDelivery failed_delivery(Key key, const Email& email) {
  const Try last = email.tries.empty() ? Try{} : email.tries.back();
  return {.number = number_of(key),
          .is_final = true,
          .cause = last.outcome == Outcome::Result::kDeferred ? "deferred" : "refused",
          .at_ms = email.settled_ms,
          .count = email.count,
          .stream = email.stream,
          .destination = email.destination,
          .provider = last.provider,
          .error = email.error};
}

}  // namespace

std::vector<FailedDelivery> list_failures(Turn& turn, const FailureQuery& query) {
  std::vector<FailedDelivery> found;
  if (!turn.exists) return found;
  turn.store.scan<Email>(
      whole_space(kEmailSpace), kEmailsPerFailureRead, [&](Key key, const Email& email) {
        if (email.state != Email::State::kFailed || is_past_retention(turn, email)) return true;
        FailedDelivery failed = failed_delivery(key, email);
        if (is_asked_for(failed, query)) found.push_back(std::move(failed));
        if (found.size() > kMaxFailedListed) found.erase(found.begin());
        return true;
      });
  for (FailedDelivery& stuck : stuck_deliveries(turn)) {
    if (is_asked_for(stuck, query)) found.push_back(std::move(stuck));
  }
  for (FailedDelivery& each : found) each.tenant = turn.head.tenant;
  return found;
}

bool hasten_retry(Turn& turn, std::uint64_t number) {
  OutboxEntry* entry = find_entry(turn.head.outbox, number);
  if (entry == nullptr) return false;
  const Destination& destination = turn.head.destination_of(*entry);
  if (!destination.is_reachable())
    turn.store.fail({Fault::Code::kConflict, destination.why_unreachable()});
  entry->hasten(turn.now_ms);
  return true;
}

bool is_sending(const Turn& turn) {
  const auto is_asking = [&](const Destination& destination) {
    return destination.waits.until_ms(Reason::kSending) > turn.now_ms;
  };
  const auto is_leased = [&](const OutboxEntry& entry) { return !entry.is_at_rest(turn.now_ms); };
  return std::ranges::any_of(turn.head.destinations, is_asking) ||
         std::ranges::any_of(turn.head.outbox, is_leased);
}

}  // namespace sumbucket
