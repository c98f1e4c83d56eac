#include "actors/account/early.h"

#include "actors/account/release.h"
#include "actors/account/sweep.h"

namespace sumbucket {
namespace {

void reopen(Turn& turn, const OutboxEntry& entry, Lane before) {
  Head& head = turn.head;
  Lane& lane = head.lanes[entry.lane];
  const bool is_untouched = lane.name == before.name && lane.next_event == before.next_event &&
                            entry.email + 1 == head.next_email && !entry.unswept &&
                            entry.events.first == before.first_open_event;
  if (!is_untouched) return;
  before.stored_emails = lane.stored_emails - 1;
  lane = std::move(before);
  turn.store.erase(email_key(--head.next_email));
  turn.store.erase(key_of(kKindTableSpace, head.next_email));
  std::erase_if(head.outbox,
                [&](const OutboxEntry& other) { return other.email == head.next_email; });
}

}  // namespace

ClaimResult claim_early(Turn& turn, std::span<const Rendering> renderings) {
  Head& head = turn.head;
  const NextSend next = next_send(turn, 0);
  const Lane& lane = head.lanes[next.lane];
  const auto is_tried = [&](const OutboxEntry& entry) {
    return entry.lane == next.lane && entry.attempts > 0;
  };
  if (ticket_ms(turn, lane) != 0 || std::ranges::any_of(head.outbox, is_tried)) return {};
  if (next.is_bucket) head.reopenable = lane;
  return claim_one_email(turn, renderings);
}

bool may_still_go(const Turn& turn, const OutboxEntry& entry) {
  OutboxEntry at_rest = entry;
  at_rest.leased = false;
  at_rest.due_ms = turn.now_ms;
  return entry.due_ms > turn.now_ms && turn.head.standing == Standing::kSubscribed &&
         !needs_sweep(turn, at_rest) && release_ms(turn, at_rest) <= turn.now_ms;
}

void take_back(Turn& turn, OutboxEntry& entry, const std::optional<Ticket>& ticket) {
  Head& head = turn.head;
  --entry.attempts;
  entry.leased = false;
  entry.due_ms = turn.now_ms;
  std::optional<Lane> before = std::exchange(head.reopenable, std::nullopt);
  if (!ticket) return;
  head.ticket_for(ticket->rank == Ticket::Rank::kUrgent) = *ticket;
  if (before && before->purpose == head.lanes[entry.lane].purpose)
    reopen(turn, entry, std::move(*before));
}

}  // namespace sumbucket
