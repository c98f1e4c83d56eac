#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/topic/subscriber.h"
#include "actors/topic/topic_turn.h"

namespace sumbucket {

// One wave makes a call for each, and a Worker on the Free plan may make 1,000 in an invocation.
inline constexpr std::size_t kMaxRosterSize = 250;

// In account order.
using Roster = std::vector<Subscriber>;

// The roster that lists, or would list, this account. There must be one.
std::size_t roster_index_of(const TopicHead& head, std::string_view account);
std::optional<Roster> read_roster(TopicTurn& turn, std::size_t index);
Subscriber* find_subscriber(Roster& roster, std::string_view account);
std::optional<Subscriber> subscriber_named(TopicTurn& turn, std::string_view account);
// Splits a roster that has grown too large, and removes an empty one: later indexes may move.
void write_roster(TopicTurn& turn, std::size_t index, Roster roster);

struct Subscription {
  std::string account;
  std::string address;
  std::optional<Interests> filter;  // None unsubscribes.
};

// Applies the leading changes that share a roster, and returns how many: in account order, they
// take the fewest turns. A new subscriber gets what is published from now on.
std::size_t change_subscriptions(TopicTurn& turn, const std::vector<Subscription>& changes);

struct SubscriberPage {
  Roster subscribers;
  bool has_more = false;
};

// Those after `after`, up to the end of one roster.
SubscriberPage list_subscribers(TopicTurn& turn, std::string_view after, bool only_failing);

}  // namespace sumbucket
