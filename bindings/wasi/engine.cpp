// sumbucket-engine: every actor of the service, with standard input and output as its only I/O.
#include <string>
#include <string_view>

#include "actors/local/local_host.h"
#include "requests.h"
#include "streams.h"

namespace sumbucket::wasi {
namespace {

constexpr std::size_t kMaxRequestKilobytes = 1024;
// Past the year 5000, so a larger time is in some other unit.
constexpr Millis kLatestMs = 100'000'000'000'000;
constexpr std::string_view kHelp =
    "Usage: sumbucket-engine [DEPLOYMENT_JSON]\n"
    "\n"
    "Takes events, and asks for emails to be rendered and delivered. Each line is JSON:\n"
    "\n"
    "  {\"atMs\":1000}\n"
    "  "
    "{\"kind\":\"account\",\"name\":\"ann@example.com\",\"operation\":\"ingest\",\"events\":[{}]}\n"
    "  {\"frozen\":\"Hello\"}\n"
    "  {\"delivery\":1,\"outcome\":{\"kind\":\"sent\"}}\n"
    "\n"
    "docs/wasi.md has the whole protocol.\n";

// Writes a line of this type, with the members that `add_members` gives its argument.
void say(std::string_view type, const std::function<void(MessageWriter&)>& add_members) {
  MessageWriter line;
  line.json.begin_object();
  line("type", type);
  add_members(line);
  line.json.end_object();
  print(line.json.json() + "\n");
}

class Conversation {
 public:
  explicit Conversation(std::string deployment_json)
      : host_(std::move(deployment_json), outside()) {}

  void run() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (line->empty() || *line == "\r") continue;
      if (const std::optional<std::string> complaint = take(*line))
        say("error", [&](MessageWriter& field) { field("message", *complaint); });
      while (host_.work()) {
      }
      Millis next_ms = host_.next_due_ms();
      say("next", [&](MessageWriter& field) { field("atMs", nullable(next_ms)); });
    }
  }

 private:
  local::Outside outside() {
    const auto render = [this](local::ActorId actor, std::string_view channel, std::string draft) {
      say("render", [&](MessageWriter& field) {
        actor.fields(field);
        field("channel", channel);
        field("draft", RawJson{std::move(draft)});
      });
      const auto content = answer<local::Content>();
      if (content.frozen.empty() && content.error.empty())
        lines_.refuse("expected frozen or error, in answer to render");
      return content;
    };
    const auto offsets_of = [this](std::string_view name) {
      say("zone", [&](MessageWriter& field) { field("name", name); });
      const auto zone = answer<NamedZone>();
      if (zone.offsets.empty()) lines_.refuse("expected offsets, in answer to zone");
      return zone.offsets;
    };
    return {{render, offsets_of},
            [](local::Delivery delivery) {
              say("deliver", [&](MessageWriter& field) { delivery.fields(field); });
            },
            [](local::Mishap mishap) {
              say("log", [&](MessageWriter& field) { mishap.fields(field); });
            }};
  }

  // A step is waiting for it, so nothing else may come first.
  template <class Expected>
  Expected answer() {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) fail("the input ended while a question was open");
    Expected expected;
    if (!from_json(*line, expected)) lines_.refuse("the answer cannot be read");
    return expected;
  }

  // Says what is wrong, if anything is.
  std::optional<std::string> take(std::string_view line) {
    Request request;
    if (!from_json(line, request))
      return "the line is not a JSON object, or has a member of the wrong type";
    const Millis at_ms = request.at_ms.value_or(host_.now_ms);
    if (at_ms < host_.now_ms) return "atMs goes back from " + std::to_string(host_.now_ms);
    if (at_ms > kLatestMs) return "atMs is too large to be in milliseconds";
    host_.now_ms = at_ms;
    if (request.delivery) return settle(request);
    if (request.operation.empty() && request.actor.actor_class.empty()) {
      if (request.at_ms) return std::nullopt;
      return "expected atMs, operation or delivery";
    }
    local::Letter letter;
    if (std::optional<std::string> complaint = read_letter(request, letter)) return complaint;
    host_.send(request.actor, std::move(letter), [id = request.id](const std::string& reply) {
      print(R"({"type":"reply","id":)" + id.json + "," + reply.substr(1) + "\n");
    });
    return std::nullopt;
  }

  std::optional<std::string> settle(Request& request) {
    if (request.outcome.has_value() != request.error.empty())
      return "a delivery ends with either outcome or error";
    std::string reply = request.outcome ? local::value_reply(to_json(*request.outcome))
                                        : local::fault_reply(request.error);
    if (host_.settle(*request.delivery, std::move(reply))) return std::nullopt;
    return "delivery " + std::to_string(*request.delivery) + " is not under way";
  }

  LineReader lines_{kMaxRequestKilobytes};
  local::Host host_;
};

}  // namespace

const std::string_view kCommandName = "sumbucket-engine";

void run_command(std::span<char* const> arguments) {
  const std::string deployment_json = arguments.empty() ? "{}" : arguments.front();
  if (deployment_json == "--help" || deployment_json == "-h") return print(kHelp);
  if (arguments.size() > 1) fail("there is one argument: a deployment's settings, in JSON");
  if (const std::optional<std::string> complaint = check_deployment(deployment_json))
    fail(*complaint);
  Conversation(deployment_json).run();
}

}  // namespace sumbucket::wasi
