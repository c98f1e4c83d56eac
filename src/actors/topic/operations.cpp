// The operations of a topic.
#include "actors/engine.h"
#include "actors/topic/backlog.h"
#include "actors/topic/members.h"
#include "actors/topic/rosters.h"
#include "actors/topic/waves.h"
#include "delivery/retry.h"

namespace sumbucket {
namespace {

// A delivery that takes longer gives up its place in the wave, and goes on by itself.
constexpr Millis kPatienceMs = 250;
// Under the lease. A call that is given up may still land; a repeat then adds nothing.
constexpr Millis kDeliveryTimeoutMs = 10 * kSecondMs;

struct SubscriptionChange {
  Subscription subscription;
  Interests filter;

  void fields(auto& field) {
    field("account", subscription.account);
    field("address", nullable(subscription.address));
    field("keys", defaulted(filter.keys));
    field("types", defaulted(filter.types));
  }
};

struct Leaving {
  std::string account;
  std::optional<std::uint64_t> wave;  // From an earlier answer.

  void fields(auto& field) {
    field("account", account);
    field("wave", wave);
  }
};

struct Departure {
  std::uint64_t subscribers = 0;
  std::optional<std::uint64_t> wave;  // It is under way, and may yet deliver to the account.

  void fields(auto& field) {
    field("subscribers", subscribers);
    field("wave", wave);
  }
};

struct WaveUnderWay {
  Hash64 incarnation{};
  std::vector<Receipt> receipts;  // One for each call, in their order.

  void fields(auto& field) {
    field("incarnation", incarnation);
    field("receipts", receipts);
  }
};

struct TopicStatus {
  TopicHead head;

  void fields(auto& field) {
    field("subscribers", subscriber_count(head));
    field("failing", failing_count(head));
    field("pending", head.next_position - first_needed_position(head));
    field("counters", head.counters);
  }
};

struct SubscriberQuery {
  std::string after;
  bool only_failing = false;

  void fields(auto& field) {
    field("after", defaulted(after));
    field("failing", only_failing);
  }
};

struct ListedSubscriber {
  Subscriber subscriber;
  std::uint64_t behind = 0;

  void fields(auto& field) {
    field("account", subscriber.account);
    field("keys", subscriber.filter.keys);
    field("types", subscriber.filter.types);
    field("behind", behind);
    field("error", nullable(subscriber.error));
  }
};

struct SubscriberList {
  std::vector<ListedSubscriber> subscribers;
  bool has_more = false;

  void fields(auto& field) {
    field("subscribers", subscribers);
    field("hasMore", has_more);
  }
};

IntakeResult on_publish(TopicTurn& turn, Context& /*context*/, PlainText& lines) {
  IntakeResult result = publish(turn, parse_event_lines(lines.text));
  result.reaches = !turn.head.rosters.empty();
  return result;
}

std::vector<MembershipChange> joining(const std::vector<SubscriptionChange>& changes) {
  std::vector<MembershipChange> members;
  members.reserve(changes.size());
  for (const SubscriptionChange& change : changes)
    members.push_back({change.subscription.account, true});
  return members;
}

// Gives the number of subscribers.
std::uint64_t on_subscribe(TopicTurn& turn, Context& context,
                           std::vector<SubscriptionChange>& changes) {
  turn.changes_nothing = true;
  context.go_on(telling_members(context, joining(changes), Message{"changeRosters"}));
  return 0;
}

// A roster a turn. The note counts the changes that are made.
std::uint64_t on_change_rosters(TopicTurn& turn, Context& context,
                                std::vector<SubscriptionChange>& changes) {
  if (!were_members_told(turn, context)) return 0;
  std::uint64_t made = 0;
  from_json(context.input.note, made);
  std::vector<Subscription> subscriptions;
  for (auto place = static_cast<std::size_t>(made); place < changes.size(); ++place)
    subscriptions.emplace_back(changes[place].subscription).filter = changes[place].filter;
  made += change_subscriptions(turn, subscriptions);
  if (made < changes.size()) {
    context.go_on(Message{"changeRosters", std::nullopt, to_json(made)});
  } else {
    // Again, since an unsubscribe may have come in between.
    context.output.next = telling_members(context, joining(changes));
  }
  return subscriber_count(turn.head);
}

Departure on_leave(TopicTurn& turn, Context& context, Leaving& leaving) {
  const TopicHead& head = turn.head;
  const std::optional<Subscriber> subscriber = subscriber_named(turn, leaving.account);
  turn.changes_nothing = !subscriber;
  if (subscriber) change_subscriptions(turn, {{leaving.account}});
  const bool is_in_wave =
      subscriber ? subscriber->busy_until_ms > turn.now_ms : leaving.wave == head.waves_begun;
  const bool may_get_more = is_in_wave && head.wave_until_ms > turn.now_ms;
  context.output.next = telling_members(context, {{leaving.account, false}},
                                        message_of("checkMember", leaving.account));
  return {subscriber_count(head), may_get_more ? std::optional(head.waves_begun) : std::nullopt};
}

std::optional<ListedSubscriber> on_subscriber(TopicTurn& turn, Context& /*context*/,
                                              std::string& account) {
  const std::optional<Subscriber> found = subscriber_named(turn, account);
  if (!found) return std::nullopt;
  return ListedSubscriber{*found, turn.head.next_position - found->cursor};
}

void on_wake(TopicTurn& turn, Context& context, Nothing& /*args*/) {
  start_telling(turn, context);
  const Wave wave = start_wave(turn);
  if (wave.deliveries.empty()) return;
  std::vector<Blob> payloads;
  payloads.reserve(wave.payloads.size());
  for (const std::string& lines : wave.payloads) payloads.push_back(context.frame.add(lines));
  WaveUnderWay under_way{turn.head.incarnation};
  Task task{.timeout_ms = kDeliveryTimeoutMs,
            .patience_ms = kPatienceMs,
            .renewal = Renewal{message_of("renew", under_way), turn.lease_ms / 3},
            .failure_event = "fan-out-not-recorded"};
  for (const Delivery& delivery : wave.deliveries) {
    const std::string header = to_json(DeliveryHeader{turn.head.incarnation, delivery.address});
    task.calls.push_back(
        {"account", delivery.account, "deliver", header + "\n", payloads[delivery.payload]});
    under_way.receipts.push_back({delivery.account, delivery.end});
  }
  task.onward = message_of("settle", under_way);
  context.start(std::move(task));
}

void on_renew(TopicTurn& turn, Context& /*context*/, WaveUnderWay& wave) {
  if (wave.incarnation == turn.head.incarnation)
    turn.head.wave_until_ms = turn.now_ms + turn.lease_ms;
}

void on_settle(TopicTurn& turn, Context& context, WaveUnderWay& wave) {
  std::vector<Receipt> receipts;
  for (std::size_t place = 0; place < context.input.results.size(); ++place) {
    const std::uint32_t index = context.input.results[place].index;
    if (index >= wave.receipts.size()) continue;
    const std::optional<Failure> failure = context.answer<Nothing>(place).fault;
    receipts.push_back(
        {wave.receipts[index].account, wave.receipts[index].end, failure ? failure->message : ""});
  }
  settle_deliveries(turn, wave.incarnation, receipts, !context.input.is_late);
}

void on_restored(TopicTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  skip_positions(turn);
  // The memberships were copied at another moment, and an erasure must find every subscription.
  turn.head.has_told_members = false;
  turn.head.told_through.clear();
}

TopicStatus on_status(TopicTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.require_existing();
  return {turn.head};
}

SubscriberList on_subscribers(TopicTurn& turn, Context& /*context*/, SubscriberQuery& query) {
  const SubscriberPage page = list_subscribers(turn, query.after, query.only_failing);
  SubscriberList list{.has_more = page.has_more};
  for (const Subscriber& each : page.subscribers)
    list.subscribers.push_back({each, turn.head.next_position - each.cursor});
  return list;
}

constexpr std::array kTopicOperations{
    operation<on_publish>("publish", Access::kWrite),
    operation<on_subscribe>("subscribe", Access::kWrite),
    operation<on_leave>("leave", Access::kWrite),
    operation<dissolve>("dissolve", Access::kWrite),
    operation<tell_all_members>("tellMembers", Access::kUpkeep),
    operation<on_subscriber>("subscriber", Access::kRead),
    operation<on_status>("status", Access::kRead),
    operation<on_subscribers>("subscribers", Access::kRead),
    operation<read_facts<TopicTurn>>("facts", Access::kRead),
    operation<check_member>("checkMember", Access::kRead),
    operation<on_change_rosters>("changeRosters", Access::kInternal),
    operation<on_restored>("restored", Access::kInternal),
    operation<on_wake>("wake", Access::kInternal),
    operation<on_renew>("renew", Access::kInternal),
    operation<on_settle>("settle", Access::kInternal),
};

}  // namespace

const ActorClass kTopicClass{TopicHead::kClassName, kTopicOperations, take_turn<TopicTurn>};

}  // namespace sumbucket
