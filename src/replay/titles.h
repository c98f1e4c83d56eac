#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kinds/kinds.h"
#include "recap/memory/memory.h"
#include "replay/trace.h"

// What the service would make of a trace's titles.
namespace sumbucket {

// By an event's index. Its time is the trace's to give.
using TitleOf = std::function<Observation(std::uint32_t)>;

// Each event's kind in a recap of all of its account's: from 1 across accounts, or 0 for none.
std::vector<std::uint32_t> kinds_of(std::span<const Trace::Event> events, const TitleOf& titled);

struct TraceNews {
  Millis at_ms = 0;  // When it was noticed.
  std::uint32_t event = 0;
  News news = News::kNew;

  void fields(auto& field) {
    field("atMs", at_ms);
    field("event", event);
    field("news", news);
  }
};

// Makes each account's looks, as the service would under this policy, and notes in `events` what
// they find. Returns the news, by account and then time.
std::vector<TraceNews> look_through(std::span<Trace::Event> events, const TitleOf& titled,
                                    const Policy& policy);

// The first account's memory as its email of that number goes, from 1, or else at the end.
Memory memory_at(std::span<Trace::Event> events, const TitleOf& titled, const Policy& policy,
                 std::size_t email);

}  // namespace sumbucket
