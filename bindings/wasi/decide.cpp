// sumbucket-decide: timed events on standard input, decisions on standard output.
#include <limits>
#include <string>
#include <string_view>

#include "protocol.h"
#include "streams.h"
#include "timeline.h"

namespace sumbucket::wasi {
namespace {

constexpr std::size_t kMaxLineKilobytes = 64;
constexpr std::string_view kUsage =
    "Usage: sumbucket-decide [SETTING=VALUE ...] < EVENTS\n"
    "\n"
    "Decides which events share an email, and when it goes. Times are seconds and never go back.\n"
    "\n"
    "Input lines:   TIME[,ACCOUNT[,TYPE]]      an event\n"
    "               tick TIME                  the clock has reached TIME\n"
    "Output lines:  TIME,ACCOUNT,COUNT,REASON  email the account's COUNT oldest unsent events\n"
    "               next TIME, or next none    ends the answer to a tick: when to tick again\n"
    "\n"
    "Settings are those of the policy, such as emailCost=5m maxWait=30m minWait=0s.\n";

void print_send(std::string_view account, const Bucket& bucket) {
  std::string row = format_time(bucket.due_ms);
  row.append(",").append(account).append(",").append(std::to_string(bucket.count));
  print(row.append(",").append(name_of(bucket.reason)).append("\n"));
}

void decide(const Policy& policy) {
  Timeline timeline(policy, print_send);
  LineReader lines(kMaxLineKilobytes);
  Millis now_ms = std::numeric_limits<Millis>::min();
  while (const std::optional<std::string_view> line = lines.next()) {
    const Input input = parse_line(*line);
    if (input.what == Input::What::kNothing) continue;
    if (input.what == Input::What::kBad) lines.refuse(std::string(input.complaint));
    if (input.at_ms < now_ms) {
      lines.refuse("the time goes back from " + format_time(now_ms) + " to " +
                   format_time(input.at_ms));
    }
    now_ms = input.at_ms;
    if (input.what == Input::What::kEvent) {
      timeline.add(now_ms, input.account, input.type);
    } else {
      timeline.run_until(now_ms);
      const Millis wake_ms = timeline.next_wake_ms();
      print("next " + (wake_ms == kNever ? "none" : format_time(wake_ms)) + "\n");
    }
  }
  timeline.run_until(kNever);
}

}  // namespace

const std::string_view kCommandName = "sumbucket-decide";

void run_command(std::span<char* const> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument == "--help" || argument == "-h") return print(kUsage);
  }
  Policy policy;
  if (const std::optional<std::string> complaint = parse_policy(arguments, policy)) {
    fail(*complaint);
  }
  print("time,account,count,reason\n");
  decide(policy);
}

}  // namespace sumbucket::wasi
