#include "actors/topic/rosters.h"

#include <algorithm>
#include <span>

namespace sumbucket {
namespace {

// Leaves room under 1 MB for an error message on each subscriber.
constexpr std::size_t kRosterFullBytes = 600'000;
// With the longest account names, this many entries keep the head record under 1 MB.
constexpr std::size_t kMaxRosters = 1100;

Key roster_key(const RosterEntry& entry) { return key_of(kSubscriberSpace, entry.number); }

std::size_t stored_bytes(const Subscriber& subscriber) {
  std::size_t bytes = subscriber.account.size() + subscriber.address.size();
  for (const auto* patterns : {&subscriber.filter.keys, &subscriber.filter.types}) {
    for (const std::string& pattern : *patterns) bytes += pattern.size() + 2;
  }
  return bytes;
}

void put_roster(TopicTurn& turn, RosterEntry& entry, Roster& roster) {
  entry = {entry.first_account, entry.number, static_cast<std::uint32_t>(roster.size())};
  for (const Subscriber& subscriber : roster) {
    entry.failing += subscriber.failures > 0 ? 1 : 0;
    entry.least_cursor = std::min(entry.least_cursor, subscriber.cursor);
    if (subscriber.busy_until_ms == 0) {
      entry.least_free_cursor = std::min(entry.least_free_cursor, subscriber.cursor);
    } else {
      entry.busy_until_ms = std::min(entry.busy_until_ms, subscriber.busy_until_ms);
    }
  }
  turn.store.put(roster_key(entry), roster);
}

}  // namespace

std::size_t roster_index_of(const TopicHead& head, std::string_view account) {
  const auto next = std::ranges::upper_bound(
      head.rosters, account, {},
      [](const RosterEntry& entry) { return std::string_view(entry.first_account); });
  return next == head.rosters.begin() ? 0 : next - head.rosters.begin() - 1;
}

std::optional<Roster> read_roster(TopicTurn& turn, std::size_t index) {
  return turn.store.expect<Roster>(roster_key(turn.head.rosters[index]));
}

Subscriber* find_subscriber(Roster& roster, std::string_view account) {
  const auto found = std::ranges::find(roster, account, &Subscriber::account);
  return found == roster.end() ? nullptr : &*found;
}

std::optional<Subscriber> subscriber_named(TopicTurn& turn, std::string_view account) {
  if (turn.head.rosters.empty()) return std::nullopt;
  std::optional<Roster> roster = read_roster(turn, roster_index_of(turn.head, account));
  const Subscriber* found = roster ? find_subscriber(*roster, account) : nullptr;
  return found == nullptr ? std::nullopt : std::optional(*found);
}

void write_roster(TopicTurn& turn, std::size_t index, Roster roster) {
  std::vector<RosterEntry>& entries = turn.head.rosters;
  const auto entry = entries.begin() + static_cast<std::ptrdiff_t>(index);
  if (roster.empty()) {
    turn.store.erase(roster_key(*entry));
    entries.erase(entry);
    if (!entries.empty()) entries.front().first_account.clear();
    return;
  }
  std::size_t bytes = 0;
  for (const Subscriber& subscriber : roster) bytes += stored_bytes(subscriber);
  if (roster.size() <= kMaxRosterSize && bytes <= kRosterFullBytes) {
    put_roster(turn, *entry, roster);
    return;
  }
  const auto middle = roster.begin() + static_cast<std::ptrdiff_t>(roster.size() / 2);
  Roster upper(std::make_move_iterator(middle), std::make_move_iterator(roster.end()));
  roster.erase(middle, roster.end());
  entries.insert(entry + 1, {upper.front().account, turn.head.rosters_made++});
  write_roster(turn, index + 1, std::move(upper));
  write_roster(turn, index, std::move(roster));
}

std::size_t change_subscriptions(TopicTurn& turn, const std::vector<Subscription>& changes) {
  TopicHead& head = turn.head;
  if (changes.empty()) return 0;
  std::optional<Roster> roster = Roster();
  if (head.rosters.empty()) {
    head.rosters.push_back({.number = head.rosters_made++});
  } else {
    roster = read_roster(turn, roster_index_of(head, changes.front().account));
    if (!roster) return 0;
  }
  const std::size_t index = roster_index_of(head, changes.front().account);
  const std::size_t rosters_before = head.rosters.size();
  std::size_t applied = 0;
  for (; applied < changes.size() && roster_index_of(head, changes[applied].account) == index;
       ++applied) {
    const auto& [account, address, filter] = changes[applied];
    auto place = std::ranges::lower_bound(*roster, account, {}, &Subscriber::account);
    const bool is_subscribed = place != roster->end() && place->account == account;
    if (!filter) {
      if (is_subscribed) roster->erase(place);
      continue;
    }
    if (!is_subscribed)
      place = roster->insert(place, {.account = account, .cursor = head.next_position});
    place->address = address;
    place->filter = *filter;
  }
  write_roster(turn, index, std::move(*roster));
  if (subscriber_count(head) > kMaxSubscribers ||
      head.rosters.size() > std::max(kMaxRosters, rosters_before)) {
    turn.store.fail(
        {Fault::Code::kConflict, "A topic takes at most " + std::to_string(kMaxSubscribers) +
                                     " subscribers, and fewer if their filters are long"});
  }
  return applied;
}

SubscriberPage list_subscribers(TopicTurn& turn, std::string_view after, bool only_failing) {
  const std::vector<RosterEntry>& entries = turn.head.rosters;
  SubscriberPage page;
  if (!turn.require_existing() || entries.empty()) return page;
  for (std::size_t index = roster_index_of(turn.head, after); index < entries.size(); ++index) {
    if (only_failing && entries[index].failing == 0) continue;
    page.has_more = !page.subscribers.empty();
    std::optional<Roster> roster = page.has_more ? std::nullopt : read_roster(turn, index);
    if (!roster) break;
    page.subscribers = std::move(*roster);
    std::erase_if(page.subscribers, [&](const Subscriber& subscriber) {
      return subscriber.account <= after || (only_failing && subscriber.failures == 0);
    });
  }
  return page;
}

}  // namespace sumbucket
