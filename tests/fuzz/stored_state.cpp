// One actor's state and the messages that it gets, run through the engine with all that they set
// off. The input is parts, each after a separator but the first:
//
//     CLASS:NAME                 the actor
//     R, 8-byte key, fields      a record, which is given a right checksum
//     B                          store the head and the records as one bundle
//     M, operation, space, args  a message
//     F, bytes                   a step's JSON, for the engine alone
#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

#include "actors/local/local_host.h"
#include "require.h"
#include "storage/bundle.h"

namespace sumbucket::fuzz {
namespace {

using namespace local;

constexpr std::string_view kSeparator = "~PART~";
// Soon after the samples were taken.
constexpr Millis kNowMs = 2'208'992'400'000;
// Made-up state may ask to be woken without end. Each step must still come back.
constexpr int kMaxJobsAtOnce = 40;
constexpr std::string_view kDeployment = R"({"providers":[{"name":"smtp","sendsPerSecond":1}],
  "defaults":{"categories":[{"name":"notes","types":["note"],"deliver":{"email":"weekly"}},
                            {"name":"codes","types":["code"],"isTransactional":true}],
              "destinations":"[{\"name\":\"bell\",\"label\":\"feed\",\"endpoint\":{\"channel\":\"feed\"}}]"}})";
// One for a digest, a transactional one, and one for an hour later.
constexpr std::string_view kEvents =
    "\ta\t\tnote\t\t\t\t\t\t\t\t{}\n"
    "\tb\t\tcode\t\t\t\t\t\t\t\t{}\n"
    "\tc\t\tnote\t\t\tg\t\t\t\t\t{}\t\t\t2208996000000\n";
// Arguments that suit every operation that only reads.
constexpr std::string_view kQuery = R"({"limit":10,"number":1,"id":"\"like-1\"","account":"di"})";

std::string_view take_until(std::string_view separator, std::string_view& input) {
  const std::string_view part = input.substr(0, input.find(separator));
  input.remove_prefix(std::min(input.size(), part.size() + separator.size()));
  return part;
}

// Any other name stands for some class too, so that a class with no sample is tried as well.
const ActorClass& class_named(std::string_view name) {
  const auto classes = all_classes();
  const auto found = std::ranges::find(classes, name, &ActorClass::name);
  return found != classes.end() ? **found : *classes[name.size() % classes.size()];
}

void add_record(std::string_view part, StoredActor& stored) {
  Key key = 0;
  if (part.size() < sizeof key) return;
  std::memcpy(&key, part.data(), sizeof key);
  key %= kEndKey;
  std::string bytes(part.substr(sizeof key));
  append_checksum(key, bytes);
  (key == kHeadKey ? stored.head.emplace() : stored.records[key]) = bytes;
}

StoredActor bundled(const StoredActor& stored) {
  Bundle bundle;
  if (stored.head) bundle.head = *stored.head;
  for (const auto& [key, bytes] : stored.records) bundle.records.push_back({key, bytes});
  return {encode(kHeadKey, bundle)};
}

void require_answer(std::string_view frame) {
  const std::string output = Engine().step(frame);
  const std::vector<std::string_view> blobs = split_frame(output);
  require(!blobs.empty() && is_given(JsonDocument(blobs.back()).root()), "a step gives JSON");
}

void step_alone(std::string_view json, const StoredActor& stored) {
  require_answer(json);
  FrameWriter frame;
  for (const std::string_view blob : {kDeployment, kQuery}) frame.add(blob);
  frame.add(stored.head.value_or(""));
  frame.add(json);
  require_answer(frame.frame);
}

class Run {
 public:
  Run(ActorId id, StoredActor stored) : id_(std::move(id)) {
    host_.now_ms = kNowMs;
    host_.turns.load(id_, std::move(stored));
  }

  void send(Letter letter) {
    host_.send(id_, std::move(letter), [](const std::string& reply) {
      require(reply.starts_with("{\"value\":") || reply.starts_with("{\"fault\":"),
              "a reply is a value or a fault");
    });
    for (int jobs = 0; jobs < kMaxJobsAtOnce && host_.work(); ++jobs) {
      // Every third delivery fails.
      for (const std::uint64_t number : std::exchange(deliveries_, {}))
        host_.settle(number, number % 3 == 2 ? fault_reply("down") : value_reply("{}"));
    }
  }

  void wake_after(Millis wait_ms) {
    host_.now_ms += wait_ms;
    send({"wake"});
  }

 private:
  ActorId id_;
  std::vector<std::uint64_t> deliveries_;
  Host host_{std::string(kDeployment),
             {{[](auto&&...) { return Content{"mail"}; },
               [](std::string_view) { return std::vector<ZoneOffset>{{0, kHourMs}}; }},
              [this](const Delivery& delivery) { deliveries_.push_back(delivery.number); },
              [](const Mishap&) {}}};
};

void use_actor(std::string_view input) {
  std::string_view name = take_until(kSeparator, input);
  const ActorClass& actor_class = class_named(take_until(":", name));
  StoredActor stored;
  std::vector<Letter> letters;
  while (!input.empty()) {
    std::string_view part = take_until(kSeparator, input);
    if (part.empty()) continue;
    const char mark = part.front();
    part.remove_prefix(1);
    if (mark == 'R') add_record(part, stored);
    if (mark == 'B') stored = bundled(stored);
    if (mark == 'F') step_alone(part, stored);
    if (mark == 'M') letters.push_back({std::string(take_until(" ", part)), std::string(part)});
  }

  Run run({std::string(actor_class.name), std::string(name)}, std::move(stored));
  for (const Operation& operation : actor_class.operations) {
    if (operation.access == Access::kRead)
      run.send({std::string(operation.name), std::string(kQuery)});
  }
  if (actor_class.name == "account") run.send({"ingest", std::string(kEvents)});
  for (Letter& letter : letters) run.send(std::move(letter));
  // Now, once more when mail is due, and again when all has expired.
  for (const Millis wait_ms : {Millis{0}, kDayMs, 8 * kDayMs, 30 * kDayMs}) run.wake_after(wait_ms);
}

}  // namespace
}  // namespace sumbucket::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  sumbucket::fuzz::use_actor({data, size});
  return 0;
}
