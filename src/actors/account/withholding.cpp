#include "actors/account/withholding.h"

#include "actors/account/sending.h"
#include "actors/account/untold_alerts.h"

namespace sumbucket {

void accept_verdict(Turn& turn, const Verdict& verdict) {
  if (verdict.address != turn.head.address) return;
  turn.head.standing = verdict.standing;
  withhold_pending(turn);
}

void withhold_pending(Turn& turn) {
  Head& head = turn.head;
  if (head.standing == Standing::kSubscribed) return;
  // As emails, so that the delivery log can say what became of their events.
  for (std::uint32_t lane = 0; lane < head.lanes.size(); ++lane) {
    if (head.lanes[lane].slot == 0 && head.lanes[lane].stream.bucket.count > 0)
      close_bucket(turn, lane);
  }
  const Email::State state = head.standing == Standing::kUnsubscribed ? Email::State::kUnsubscribed
                                                                      : Email::State::kSuppressed;
  for (const OutboxEntry& entry : Outbox(head.outbox)) {
    if (head.lanes[entry.lane].slot > 0 || !entry.is_at_rest(turn.now_ms)) continue;
    note_withdrawn(turn, entry.events);
    if (std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email)))
      finish_email(turn, entry.email, std::move(*email), state, turn.now_ms);
  }
}

}  // namespace sumbucket
