#include "actors/account/turn.h"

#include <algorithm>

#include "actors/account/destination/alerts.h"
#include "actors/account/destination/defaults.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/memory/memories.h"
#include "actors/account/send/send.h"
#include "actors/account/timer/jobs.h"
#include "actors/account/timer/retention.h"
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
    if (bucket.due_ms - bucket.start_ms() > policy.max_wait_ms) reconsider(lane.stream, policy);
  }
  for (OutboxEntry& entry : turn.head.outbox) {
    follow_clock(entry, turn.now_ms, turn.lease_ms);
    follow_settings(entry, turn.stamps(), turn.now_ms);
  }
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) {
    Waits& waits = turn.head.destinations[slot].waits;
    waits.follow_clock(turn.now_ms);
    if (!turn.is_paced(slot)) waits.end(Reason::kRateLimit);
  }
  turn.head.waits.follow_clock(turn.now_ms);
  Millis& digest_since_ms = turn.head.preferences.digest_since_ms;
  digest_since_ms = std::min(digest_since_ms, turn.now_ms);
  std::optional<Millis>& paused_until_ms = turn.head.preferences.paused_until_ms;
  if (paused_until_ms && *paused_until_ms <= turn.now_ms && pending_events(turn.head) == 0)
    paused_until_ms.reset();
  follow_defaults(turn);
}

bool has_settings(const Head& head) {
  const bool has_own_address = !head.email().address.empty() && !head.address_is_own_id;
  return has_own_address || head.was_address_removed || !head.overrides.empty() || head.has_rules ||
         !head.preferences.empty() || has_own_destinations(head) || !head.tenant.empty() ||
         !head.locale.empty() || !head.data.empty();
}

// Whether the account stores nothing but its messages and their events' ids.
bool has_only_mail(Turn& turn) {
  const Head& head = turn.head;
  return !has_settings(head) && head.filters.empty() && !head.timers.has_added() &&
         untold_expiry_ms(turn) == kNever;
}

// Whether the index alone can list the account: each message has settled, and so been reported, or
// is in a send that began when its event arrived.
bool is_fleeting(Turn& turn) {
  const Head& head = turn.head;
  const auto is_prompt = [&](const Lane& lane, Millis end_ms) {
    return end_ms > turn.now_ms &&
           end_ms <= lane.stream.pace.last_arrival_ms + fleeting_send_ms(turn.lease_ms);
  };
  const auto is_being_asked_for = [&](const Lane& lane) {
    const Millis end_ms = head.destinations[lane.slot].waits.until_ms(Reason::kSending);
    return end_ms == lane.stream.pace.last_arrival_ms + turn.lease_ms && is_prompt(lane, end_ms);
  };
  const auto has_passing_bucket = [&](const Lane& lane) {
    const Bucket& bucket = lane.stream.bucket;
    return bucket.count == 0 || (bucket.due_ms <= turn.now_ms && is_being_asked_for(lane));
  };
  const auto is_passing = [&](const OutboxEntry& entry) {
    const Lane& lane = head.lanes[entry.lane];
    return entry.attempts == 0
               ? is_being_asked_for(lane)
               : entry.attempts == 1 && entry.leased && is_prompt(lane, entry.due_ms);
  };
  // The index drops it with its last email, which a memory may outlive.
  const bool is_only_memory =
      !head.memories.empty() && pending_events(head) == 0 && head.oldest_settled_ms == kNever;
  return has_only_mail(turn) && head.feed_count() == 0 && !is_only_memory &&
         (head.next_email > 1 || pending_events(head) > 0) && turn.retention_ms >= kIdLifetimeMs &&
         std::ranges::all_of(head.lanes, has_passing_bucket) &&
         std::ranges::all_of(head.outbox, is_passing);
}

bool is_empty(Turn& turn) {
  const Head& head = turn.head;
  return head.lanes.empty() && has_only_mail(turn) && head.topic_marks.empty() &&
         head.feed.empty() && head.notices.empty() && head.memories.empty() &&
         recall_expiry_ms(head.recall, turn.retention_ms) == kNever;
}

void close_tables(Head& head, Store& store) {
  head.filters.close(store, kFiltersKey);
  head.topic_marks.close(store, kTopicMarksKey);
  head.feed.close(store, kFeedKey);
  head.notices.close(store, kNoticesKey);
  head.watches.close(store, kWatchesKey);
  for (std::uint32_t slot = 0; slot < head.destinations.size(); ++slot)
    head.destinations[slot].alerts.close(store, key_of(kAlertStateSpace, slot));
}

}  // namespace

Turn::Turn(const TurnInput& input, RecallCache& cache, const Deployment& for_all)
    : ActorTurn(input, cache, "account"),
      account(input.name),
      deployment(for_all),
      send_room(input.send_room),
      urgent_room(input.urgent_room) {
  if (load(input, head) && head.layout < Head::kLayout) migrate(store, *input.head, head);
  if (!exists)
    head.destinations = {{.name = std::string(kEmailName), .endpoint = {std::string(kEmailName)}}};
  if (!store.fault()) catch_up(*this);
  if (input.commit_error.empty()) return;
  head.last_error = input.commit_error;
  head.last_error_ms = input.commit_error_ms;
}

const TenantPolicy& Turn::tenant() const {
  if (!tenant_)
    tenant_ = head.tenant.empty() ? TenantPolicy() : deployment.tenant_named(head.tenant);
  return *tenant_;
}

const Categories& Turn::categories() const {
  if (!categories_) categories_.emplace(deployment.defaults, tenant().defaults);
  return *categories_;
}

void Turn::set_tenant(const std::string& name) {
  head.tenant = name;
  categories_.reset();
  tenant_.reset();
}

Policy Turn::policy_for(std::uint32_t slot, std::string_view stream) const {
  if (is_prompt(slot))
    return {.max_wait_ms = 0,
            .new_kinds_per_hour = 0,
            .repeats_word = static_cast<std::int64_t>(Repeats::kOff)};
  return changed(settings(stream).policy, head.destinations[slot].choices.policy);
}

std::optional<Email> Turn::require_email(std::uint64_t number) {
  if (!require_existing()) return std::nullopt;
  std::optional<Email> email;
  if (number < head.next_email) email = store.get<Email>(email_key(number));
  if (email &&
      (email->events.lane >= head.lanes.size() || email->events.slot >= head.destinations.size())) {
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

std::vector<Hash64> Turn::hashes(const std::vector<std::string>& texts) const {
  std::vector<Hash64> sorted;
  for (const std::string& text : texts) {
    if (const std::optional<Hash64> each = hash(text)) sorted.push_back(*each);
  }
  std::ranges::sort(sorted);
  return sorted;
}

void Turn::note_error(std::string error) {
  head.last_error = std::move(error);
  head.last_error_ms = now_ms;
}

void Turn::note_error(std::string error, std::uint32_t slot) {
  head.destinations[slot].last_error = std::move(error);
  head.destinations[slot].last_error_ms = now_ms;
}

bool Turn::note_damage() {
  std::optional<Fault> fault = store.take_fault();
  if (fault) note_error(std::move(fault->message));
  return fault.has_value();
}

void Turn::refuse(const std::string& field, const std::string& complaint) {
  store.fail({Fault::Code::kInvalid, field + " " + complaint, field});
}

Recipient Turn::recipient(std::uint32_t slot) const {
  const std::optional<DigestTime>& digest = head.preferences.digest;
  return {head.destinations[slot].address,
          head.incarnation,
          time_zone(),
          channel(slot).has_standing && settings().handling.allow_unsubscribe != 0,
          channel(slot).follows_preferences && digest && digest->is_weekly,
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
  Head& head = turn.head;
  close_due_buckets(turn);
  review_alerts(head);
  // A filter that only swept pending events ends here, which spares it a wake-up.
  if (head.filters.is_open() && filters_expiry_ms(turn) <= turn.now_ms) expire_filters(turn);
  drop_empty_memories(head);
  if (is_empty(turn)) return {};
  plan_timers(turn);
  close_tables(head, turn.store);
  return {.head = encode(kHeadKey, head),
          .writes = std::move(turn.store.writes()),
          .wake_ms = head.timers.first_ms(),
          .may_bundle = expects_to_stay_small(head),
          .is_fleeting = is_fleeting(turn)};
}

}  // namespace sumbucket
