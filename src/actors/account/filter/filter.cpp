#include "actors/account/filter/filter.h"

#include <algorithm>

#include "base/wildcard.h"

namespace sumbucket {
namespace {

template <class Item>
bool admits(const std::vector<Item>& sorted, const std::optional<Item>& item) {
  return sorted.empty() || (item && std::ranges::binary_search(sorted, *item));
}

bool is_of_any(const std::vector<MutedKind>& kinds, const Candidate& event) {
  // This spares most events the parsing.
  if (std::ranges::find(kinds, event.type, &MutedKind::type) == kinds.end()) return false;
  const Gist gist(event.type, event.json);
  return std::ranges::any_of(kinds, [&](const MutedKind& kind) { return kind.mutes(gist); });
}

}  // namespace

bool Match::fits(const Candidate& event) const {
  const auto has_event = [&](const EventRange& message) {
    if (event.feed_key) return message.keys().contains(*event.feed_key);
    return message.keys().contains(event.key) && (event.readers & reader_bit(message.slot)) != 0;
  };
  return is_inverted !=
         ((event.is_urgent || !is_urgent) && admits(ids, event.id) && admits(groups, event.group) &&
          admits(keys, std::optional(event.key)) &&
          (types.empty() || matches_any(types, event.type)) &&
          (categories.empty() || std::ranges::count(categories, event.category) > 0) &&
          (streams.empty() || matches_any(streams, event.stream)) &&
          (messages.empty() || std::ranges::any_of(messages, has_event)) &&
          (kinds.empty() || is_of_any(kinds, event)));
}

Sifted sift(const Filters& filters, Readers destinations, const Candidate& event) {
  Sifted sifted{destinations, destinations};
  for (const Filter& filter : filters) {
    Readers kept_from = sifted.readers & filter.destinations;
    if (filter.is_silence()) kept_from ^= kept_from & event.awaited_by;
    if (kept_from == 0 || !filter.applies_to(event)) continue;
    sifted.readers ^= kept_from;
    if (filter.fate) {
      for_each_reader(kept_from, [&](std::uint32_t slot) { sifted.fates[slot] = *filter.fate; });
    } else {
      sifted.counters ^= kept_from;
    }
  }
  return sifted;
}

}  // namespace sumbucket
