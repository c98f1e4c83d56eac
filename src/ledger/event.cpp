#include "ledger/event.h"

#include <algorithm>
#include <charconv>

namespace sumbucket {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

}  // namespace

void append_event_lines(std::string_view lines, std::vector<Event>& events) {
  while (!lines.empty()) {
    Event& event = events.emplace_back();
    event.line = take_until(lines, '\n');
    std::string_view rest = event.line;
    const auto next = [&] { return take_until(rest, '\t'); };
    const std::string_view position = next();
    std::from_chars(position.data(), position.data() + position.size(), event.position);
    for (auto* field : {&event.id, &event.stream, &event.type, &event.email}) *field = next();
    event.urgent = !next().empty();
    for (auto* field : {&event.group, &event.actor, &event.fact_key, &event.fact_value,
                        &event.brief, &event.json, &event.alert}) {
      *field = next();
    }
    const std::string_view firing = next();
    if (firing == "begins") event.firing = Event::Firing::kBegins;
    if (firing == "repeats") event.firing = Event::Firing::kRepeats;
    if (firing == "goes on") event.firing = Event::Firing::kGoesOn;
    const std::string_view send_ms = next();
    std::from_chars(send_ms.data(), send_ms.data() + send_ms.size(), event.send_ms);
    event.send_ms = std::clamp(event.send_ms, -kMaxWhole, kMaxWhole);
  }
}

std::vector<Event> parse_event_lines(std::string_view lines) {
  std::vector<Event> events;
  append_event_lines(lines, events);
  return events;
}

}  // namespace sumbucket
