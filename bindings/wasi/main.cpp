// sumbucket-decide: timed events on standard input, decisions on standard output.
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

#include "protocol.h"
#include "timeline.h"

namespace sumbucket::wasi {
namespace {

constexpr std::size_t kMaxLineBytes = 65536;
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

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

[[noreturn]] void fail(const std::string& message) {
  std::fflush(stdout);
  std::fputs(("sumbucket-decide: " + message + "\n").c_str(), stderr);
  std::exit(EXIT_FAILURE);
}

void flush() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail("cannot write standard output");
}

void print_send(std::string_view account, const Bucket& bucket) {
  std::string row = format_time(bucket.due_ms);
  row.append(",").append(account).append(",").append(std::to_string(bucket.count));
  print(row.append(",").append(name_of(bucket.reason)).append("\n"));
}

class Session {
 public:
  explicit Session(const Policy& policy) : timeline_(policy, print_send) {}

  void take_line(std::string_view line) {
    ++line_number_;
    if (line.size() > kMaxLineBytes) refuse("it is longer than 64 KB");
    const Input input = parse_line(line);
    if (input.kind == Input::Kind::kNothing) return;
    if (input.kind == Input::Kind::kBad) refuse(std::string(input.complaint));
    if (input.at_ms < now_ms_) {
      refuse("the time goes back from " + format_time(now_ms_) + " to " + format_time(input.at_ms));
    }
    now_ms_ = input.at_ms;
    if (input.kind == Input::Kind::kEvent) {
      timeline_.add(now_ms_, input.account, input.type);
    } else {
      tick();
    }
  }

  void finish() { timeline_.run_until(kNever); }

 private:
  void tick() {
    timeline_.run_until(now_ms_);
    const Millis wake_ms = timeline_.next_wake_ms();
    print("next " + (wake_ms == kNever ? "none" : format_time(wake_ms)) + "\n");
  }

  [[noreturn]] void refuse(const std::string& complaint) const {
    fail("line " + std::to_string(line_number_) + ": " + complaint);
  }

  Timeline timeline_;
  Millis now_ms_ = std::numeric_limits<Millis>::min();
  std::uint64_t line_number_ = 0;
};

// Output is flushed before each read, since the host may be waiting for it before it writes more.
void read_lines(Session& session) {
  static std::array<char, kMaxLineBytes> block;
  std::string unread;
  for (;;) {
    flush();
    const auto size = read(STDIN_FILENO, block.data(), block.size());
    if (size < 0) fail("cannot read standard input, which must be a file or a blocking pipe");
    if (size == 0) break;
    unread.append(block.data(), static_cast<std::size_t>(size));
    std::size_t start = 0;
    for (std::size_t end = 0; (end = unread.find('\n', start)) != std::string::npos;) {
      session.take_line(std::string_view(unread).substr(start, end - start));
      start = end + 1;
    }
    unread.erase(0, start);
    if (unread.size() > kMaxLineBytes) break;
  }
  session.take_line(unread);
}

void run(std::span<char* const> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument == "--help" || argument == "-h") return print(kUsage);
  }
  Policy policy;
  if (const std::optional<std::string> complaint = parse_policy(arguments, policy)) {
    fail(*complaint);
  }
  print("time,account,count,reason\n");
  Session session(policy);
  read_lines(session);
  session.finish();
  flush();
}

}  // namespace
}  // namespace sumbucket::wasi

int main(int argc, char** argv) {
  // A WASI host may pass no arguments at all, not even a name.
  const std::span<char* const> arguments(argv, static_cast<std::size_t>(argc));
  sumbucket::wasi::run(arguments.subspan(arguments.empty() ? 0 : 1));
}
