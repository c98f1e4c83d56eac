#include "actors/account/filter/filtering.h"

#include <algorithm>

#include "actors/account/choice/modes.h"

namespace sumbucket {
namespace {

// An app may mark an event before its own queue has posted it.
constexpr Millis kEarlyMarkMs = 10 * kMinuteMs;
// Of the ids, groups, types and messages in all marks together.
constexpr std::size_t kMaxMarked = 3000;

void add_mutes(const Turn& turn, Filters& filters) {
  const Preferences& preferences = turn.head.preferences;
  add_modes_that_are_off(turn, filters);
  if (!preferences.muted_types.empty())
    filters.push_back({.match = {.types = preferences.muted_types}, .fate = Fate::kMuted});
  if (!preferences.muted_kinds.empty())
    filters.push_back({.match = {.kinds = preferences.muted_kinds}, .fate = Fate::kMuted});
}

void add_stored(Turn& turn, Filters& filters) {
  const Filters& stored = turn.filters();
  filters.insert(filters.end(), stored.begin(), stored.end());
}

}  // namespace

Filters filters_for_arrivals(Turn& turn) {
  Filters filters;
  Filters standings;
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) {
    const Destination& destination = turn.head.destinations[slot];
    const Choices& choices = destination.choices;
    if (destination.origin == Destination::Origin::kRetired)
      filters.push_back({{}, reader_bit(slot)});
    if (!choices.streams.empty() || choices.is_urgent_only) {
      const Match chosen{
          .streams = choices.streams, .is_urgent = choices.is_urgent_only, .is_inverted = true};
      filters.push_back({chosen, reader_bit(slot)});
    }
    if (destination.standing == Standing::kSubscribed) continue;
    const bool is_suppressed = destination.standing == Standing::kSuppressed;
    standings.push_back(
        {{}, reader_bit(slot), kNever, is_suppressed ? Fate::kSuppressed : Fate::kUnsubscribed});
  }
  add_mutes(turn, filters);
  filters.insert(filters.end(), standings.begin(), standings.end());
  add_stored(turn, filters);
  return filters;
}

Filters filters_for_pending(Turn& turn) {
  Filters filters;
  add_mutes(turn, filters);
  add_stored(turn, filters);
  std::erase_if(filters, [](const Filter& filter) { return filter.is_silence(); });
  return filters;
}

void add_filter(Turn& turn, Filter filter) {
  turn.head.filters_until_ms = std::min(turn.head.filters_until_ms, filter.until_ms);
  start_sweep(turn, filter.destinations);
  turn.filters().push_back(std::move(filter));
}

Millis filters_expiry_ms(Turn& turn) {
  const auto is_unswept = [](const auto& pending) { return pending.unswept.has_value(); };
  const bool are_in_use = std::ranges::any_of(turn.head.outbox, is_unswept) ||
                          std::ranges::any_of(turn.head.lanes, is_unswept);
  return are_in_use ? kNever : turn.head.filters_until_ms;
}

void expire_filters(Turn& turn) {
  Filters& filters = turn.filters();
  std::erase_if(filters, [&](const Filter& filter) {
    const bool has_ended = filter.until_ms <= turn.now_ms;
    if (has_ended && filter.is_silence()) turn.head.timers.set(Job::kFollowSilence, turn.now_ms);
    return has_ended;
  });
  Millis& until_ms = turn.head.filters_until_ms = kNever;
  for (const Filter& filter : filters) until_ms = std::min(until_ms, filter.until_ms);
}

void mark_seen(Turn& turn, const SeenRequest& request) {
  const Millis latest_ms = turn.now_ms + kEarlyMarkMs;
  const Millis until_ms = std::min(request.until_ms.value_or(turn.now_ms), latest_ms);
  const Match by_id{.ids = turn.hashes(request.ids)};
  if (by_id.size() > 0) mark_seen(turn, by_id, latest_ms);
  if (request.is_all) return mark_seen(turn, {}, until_ms);
  for (const Match& match :
       {Match{.groups = turn.hashes(request.groups)}, Match{.types = request.types}}) {
    if (match.size() > 0) mark_seen(turn, match, until_ms);
  }
}

void mark_seen(Turn& turn, Match match, Millis until_ms) {
  Filters& filters = turn.filters();
  std::size_t marked = match.size();
  for (auto old = filters.end(); old != filters.begin();) {
    if ((--old)->fate != Fate::kSeen) continue;
    marked += std::max<std::size_t>(old->match.size(), 1);
    if (marked > kMaxMarked) old = filters.erase(old);
  }
  Readers destinations = 0;
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot)
    destinations |= turn.channel(slot).follows_preferences ? reader_bit(slot) : 0;
  add_filter(turn, {std::move(match), destinations, until_ms, Fate::kSeen});
}

}  // namespace sumbucket
