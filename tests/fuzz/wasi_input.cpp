// The arguments of sumbucket-decide on the first line, and then its standard input.
#include <cstdint>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include "protocol.h"
#include "require.h"
#include "timeline.h"

namespace sumbucket::fuzz {
namespace {

using wasi::Input;

Policy policy_of(const std::string& line) {
  std::istringstream text(line);
  std::vector<std::string> words;
  for (std::string word; text >> word;) words.push_back(word);
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  Policy policy;
  wasi::parse_policy(arguments, policy);
  return policy;
}

void decide(const std::string& all) {
  std::istringstream text(all);
  std::string line;
  std::getline(text, line);
  const Policy policy = policy_of(line);

  std::uint64_t unsent = 0;
  Millis sent_ms = std::numeric_limits<Millis>::min();
  wasi::Timeline timeline(policy, [&](std::string_view, const Bucket& bucket) {
    require(bucket.count > 0 && bucket.count <= unsent, "an email has events that came in");
    require(bucket.due_ms >= sent_ms, "emails are in time order");
    require(has_budget(policy) || bucket.due_ms - bucket.opened_ms <= policy.max_wait_ms,
            "no event waits longer than maxWait");
    unsent -= bucket.count;
    sent_ms = bucket.due_ms;
  });
  for (Millis now_ms = sent_ms; std::getline(text, line);) {
    const Input input = wasi::parse_line(line);
    require((input.what == Input::What::kBad) != input.complaint.empty(), "a bad line says why");
    const bool has_time = input.what == Input::What::kEvent || input.what == Input::What::kTick;
    if (!has_time || input.at_ms < now_ms) continue;
    now_ms = input.at_ms;
    const std::string printed = wasi::format_time(now_ms);
    const Input again = wasi::parse_line(printed);
    require(again.what == Input::What::kBad || again.at_ms == now_ms, "a time reads as printed");
    if (input.what == Input::What::kTick) {
      timeline.run_until(now_ms);
      require(timeline.next_wake_ms() > now_ms, "a tick does all that is due");
    } else {
      ++unsent;
      timeline.add(now_ms, input.account, input.type);
    }
  }
  timeline.run_until(kNever);
  require(unsent == 0, "every event is sent");
}

}  // namespace
}  // namespace sumbucket::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  sumbucket::fuzz::decide({data, size});
  return 0;
}
