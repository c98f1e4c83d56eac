// An email's draft from events that are not stored, for previews.
#include <algorithm>
#include <vector>

#include "convert.h"
#include "replay/drafter.h"

namespace sumbucket::js {
namespace {

class EmailDrafter {
 public:
  EmailDrafter(double count, double oldest_ms, double newest_ms)
      : drafter_(static_cast<std::uint64_t>(count), static_cast<Millis>(oldest_ms),
                 static_cast<Millis>(newest_ms)) {}

  // As `traceMemory` gives it.
  void recollect(const Bytes& stored) {
    const std::vector<char> bytes = copy_in<char>(stored);
    Memory memory;
    Reader reader({bytes.data(), bytes.size()});
    reader.take_contents(memory);
    if (reader.ok()) drafter_.recollect(std::move(memory));
  }

  void learn(const std::string& lines) {
    for (const Event& event : parse_event_lines(lines)) drafter_.learn(event);
  }

  // `times_ms` has one for each line.
  void add(const std::string& lines, const Numbers& times_ms) {
    const auto times = copy_in<double>(times_ms);
    const std::vector<Event> events = parse_event_lines(lines);
    for (std::size_t i = 0; i < std::min(events.size(), times.size()); ++i) {
      drafter_.add(static_cast<Millis>(times[i]), events[i]);
    }
  }

  bool is_done() const { return drafter_.is_done(); }
  Out<Draft> draft() const { return drafter_.draft(); }

 private:
  Drafter drafter_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(drafter) {
  declare<Out<Draft>>("Draft");
  emscripten::class_<EmailDrafter>("EmailDrafter")
      .constructor<double, double, double>()
      .function("recollect(memory)", &EmailDrafter::recollect)
      .function("learn(lines)", &EmailDrafter::learn)
      .function("add(lines, timesMs)", &EmailDrafter::add)
      .function("isDone", &EmailDrafter::is_done)
      .function("draft", &EmailDrafter::draft);
}

}  // namespace sumbucket::js
