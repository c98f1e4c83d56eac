#include "actors/topic/members.h"

#include <map>

#include "delivery/retry.h"

namespace sumbucket {
namespace {

// Each takes a call to every shard, and a Worker on the Free plan may make 1,000 in an invocation.
constexpr std::uint64_t kRostersPerCall = 32;

// By the earlier turns of this call, which count them in the note.
std::uint64_t rosters_done(const Context& context) {
  std::uint64_t count = 0;
  from_json(context.input.note, count);
  return count;
}

Message with_one_more_done(const Context& context, Message onward) {
  std::uint64_t count = rosters_done(context) + 1;
  onward.note = to_json(count);
  return onward;
}

std::vector<MembershipChange> changes_for(const Roster& roster, bool is_member) {
  std::vector<MembershipChange> changes;
  changes.reserve(roster.size());
  for (const Subscriber& each : roster) changes.push_back({each.account, is_member});
  return changes;
}

}  // namespace

Task telling_members(const Context& context, const std::vector<MembershipChange>& changes,
                     std::optional<Message> onward) {
  std::map<std::string, MembershipNews> by_shard;
  for (const MembershipChange& change : changes)
    by_shard[membership_shard_of(change.account)].changes.push_back(change);
  Task task{.onward = std::move(onward)};
  for (auto& [shard, news] : by_shard) {
    news.topic = context.input.name;
    task.calls.push_back({.actor_class = "memberships",
                          .name = shard,
                          .operation = "change",
                          .payload = to_json(news)});
  }
  return task;
}

bool were_members_told(TopicTurn& turn, const Context& context) {
  for (std::size_t place = 0; place < context.input.results.size(); ++place) {
    if (const std::optional<Failure> failure = context.answer<Nothing>(place).fault)
      turn.store.fail({Fault::Code::kOverloaded, failure->message});
  }
  return turn.store.ok();
}

void start_telling(TopicTurn& turn, Context& context) {
  if (turn.head.has_told_members || turn.head.tell_again_ms > turn.now_ms) return;
  turn.head.tell_again_ms = turn.now_ms + kLongestBackOffMs;
  context.start({.onward = Message{"tellMembers", "null"}, .failure_event = "index-not-updated"});
}

bool tell_all_members(TopicTurn& turn, Context& context, std::optional<std::string>& after) {
  TopicHead& head = turn.head;
  turn.changes_nothing = true;
  if (head.has_told_members || !were_members_told(turn, context)) return false;
  const std::string told_through = after.value_or(head.told_through);
  Roster roster = list_subscribers(turn, told_through, false).subscribers;
  if (roster.empty() || rosters_done(context) == kRostersPerCall) {
    head.has_told_members = roster.empty();
    head.told_through = roster.empty() ? "" : told_through;
    head.tell_again_ms = turn.now_ms;
    turn.changes_nothing = false;
    return !roster.empty();
  }
  const Message onward = message_of("tellMembers", roster.back().account);
  context.go_on(
      telling_members(context, changes_for(roster, true), with_one_more_done(context, onward)));
  return true;
}

void check_member(TopicTurn& turn, Context& context, std::string& account) {
  if (were_members_told(turn, context) && subscriber_named(turn, account))
    context.output.next = telling_members(context, {{account, true}});
}

std::optional<bool> dissolve(TopicTurn& turn, Context& context, Nothing& /*args*/) {
  turn.changes_nothing = true;
  if (!were_members_told(turn, context) || rosters_done(context) == kRostersPerCall) return true;
  if (turn.head.rosters.empty()) {
    context.go_on(message_of("erase", Nothing{}));
  } else if (const std::optional<Roster> roster = read_roster(turn, 0)) {
    turn.changes_nothing = false;
    write_roster(turn, 0, {});
    context.go_on(telling_members(context, changes_for(*roster, false),
                                  with_one_more_done(context, Message{"dissolve"})));
  }
  return std::nullopt;
}

}  // namespace sumbucket
