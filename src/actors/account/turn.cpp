#include "actors/account/turn.h"

#include <algorithm>

#include "actors/account/looking.h"
#include "actors/account/release.h"
#include "actors/account/reporting.h"
#include "actors/account/retention.h"
#include "actors/account/seen.h"
#include "actors/account/sending.h"
#include "actors/account/sweep.h"
#include "actors/account/untold_alerts.h"
#include "actors/control/hold.h"

namespace sumbucket {
namespace {

// The clock or the deployment's settings may have changed since the head was written.
void catch_up(Turn& turn) {
  for (Lane& lane : turn.head.lanes) {
    follow_clock(lane.stream, turn.now_ms);
    for (Budget* sends : {&lane.stream.budget, &lane.stream.last_hour, &lane.stream.news_sent})
      sends->follow_clock(turn.now_ms);
    const Bucket& bucket = lane.stream.bucket;
    if (bucket.count == 0 || lane.purpose != Lane::Purpose::kRecap) continue;
    const Policy policy = turn.policy_of(lane);
    if (bucket.due_ms - bucket.opened_ms > policy.max_wait_ms) reconsider(lane.stream, policy);
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    follow_clock(entry, turn.now_ms, turn.lease_ms);
    follow_settings(entry, turn.stamps(), turn.now_ms);
  }
  for (std::uint32_t slot = 0; slot < turn.head.slot_count(); ++slot) {
    for (const bool is_urgent : {false, true})
      follow_clock(turn.head.destination(slot).ticket_for(is_urgent), turn.now_ms);
  }
  if (turn.head.held_until_ms > turn.now_ms + Hold::kLongestLookMs) turn.head.held_until_ms = 0;
  Millis& digest_since_ms = turn.head.preferences.digest_since_ms;
  digest_since_ms = std::min(digest_since_ms, turn.now_ms);
}

bool has_settings(const Head& head) {
  const bool has_own_address = !head.address.empty() && !head.address_is_own_id;
  return has_own_address || head.was_address_removed || !head.overrides.empty() || head.has_rules ||
         !head.preferences.empty() || !head.choices.empty() || head.has_others() ||
         !head.tenant.empty() || !head.locale.empty() || !head.data.empty();
}

// All that it holds is on its first way out, or has been reported on settling.
bool is_fleeting(const Turn& turn) {
  const Head& head = turn.head;
  const auto is_on_first_way = [&](const OutboxEntry& entry) {
    return entry.leased && entry.attempts == 1 &&
           entry.due_ms <= entry.queued_ms + fleeting_send_ms(turn.lease_ms);
  };
  const auto is_empty = [](const Lane& lane) { return lane.stream.bucket.count == 0; };
  return !has_settings(head) && head.next_email > 1 && head.seen_marks.empty() &&
         untold_expiry_ms(head) == kNever && turn.retention_ms >= kIdLifetimeMs &&
         std::ranges::all_of(head.lanes, is_empty) &&
         std::ranges::all_of(head.outbox, is_on_first_way);
}

bool holds_nothing(const Turn& turn) {
  const Head& head = turn.head;
  return !has_settings(head) && head.lanes.empty() && head.topic_marks.empty() &&
         head.seen_marks.empty() && head.notices.notices.empty() &&
         untold_expiry_ms(head) == kNever &&
         recall_expiry_ms(head.recall, turn.retention_ms) == kNever;
}

}  // namespace

Turn::Turn(const TurnInput& input, RecallCache& cache, const Deployment& for_all)
    : ActorTurn(input, cache, "account"),
      account(input.name),
      deployment(for_all),
      send_room(input.send_room),
      urgent_room(input.urgent_room) {
  if (load(input, head)) catch_up(*this);
  if (input.commit_error.empty()) return;
  head.last_error = input.commit_error;
  head.last_error_ms = input.commit_error_ms;
}

std::optional<Email> Turn::require_email(std::uint64_t number) {
  if (!require_existing()) return std::nullopt;
  std::optional<Email> email;
  if (number < head.next_email) email = store.get<Email>(email_key(number));
  if (email &&
      (email->events.lane >= head.lanes.size() || email->events.slot >= head.slot_count())) {
    store.fail(damaged(email_key(number), "names no stream"));
    return std::nullopt;
  }
  if (email && !is_past_retention(*this, *email)) return email;
  if (store.ok()) store.fail({Fault::Code::kNotFound, "No such email, or its retention has ended"});
  return std::nullopt;
}

std::vector<Rule> Turn::rules() {
  if (!head.has_rules) return {};
  return store.expect<std::vector<Rule>>(kRulesKey).value_or(std::vector<Rule>());
}

void Turn::note_error(std::string error, std::uint32_t slot) {
  head.destination(slot).last_error = std::move(error);
  head.destination(slot).last_error_ms = now_ms;
}

Recipient Turn::recipient(std::uint32_t slot) const {
  if (slot > 0)
    return {head.destination(slot).address,
            head.incarnation,
            time_zone(),
            false,
            false,
            head.tenant,
            head.locale,
            head.data};
  return {head.address,
          head.incarnation,
          time_zone(),
          settings().handling.allow_unsubscribe != 0,
          head.preferences.digest && head.preferences.digest->is_weekly,
          head.tenant,
          head.locale,
          head.data};
}

const std::string& Turn::time_zone() const {
  return head.preferences.time_zone.empty() ? deployment.time_zone : head.preferences.time_zone;
}

const Zone& Turn::zone() const {
  if (!zone_) zone_ = deployment.zone_named(time_zone());
  return *zone_;
}

Commit commit(Turn& turn) {
  close_due_buckets(turn);
  forget_settled_alerts(turn.head);
  expire_marks(turn);
  if (holds_nothing(turn)) return {};
  schedule_report(turn);
  const Millis notice_ms = turn.head.notices.next_ms(turn.now_ms);
  const Millis sweep_ms = has_sweeping_to_do(turn) ? turn.now_ms : kNever;
  return {
      .head = encode(kHeadKey, turn.head),
      .writes = std::move(turn.store.writes()),
      .wake_ms = std::min({queue_place_ms(turn), sweep_ms, notice_ms, marks_expiry_ms(turn.head),
                           next_look_ms(turn), next_tidy_ms(turn), turn.head.report_due_ms}),
      .may_bundle = expects_to_stay_small(turn.head),
      .is_fleeting = is_fleeting(turn)};
}

}  // namespace sumbucket
