#include "requests.h"

#include <algorithm>

namespace sumbucket::wasi {
namespace {

// A recap lists its events whole, as nothing here shortens them.
constexpr std::size_t kMaxEventBytes = 2048;

struct PostedFact {
  std::string key;
  RawJson value;

  void fields(auto& field) {
    field("key", key);
    field("value", value);
  }
};

// The members that the core acts on. All of an event's JSON is kept.
struct PostedEvent {
  std::string id;
  std::string stream;
  std::string type;
  std::string email;
  bool urgent = false;
  std::string group;
  std::string actor;
  std::optional<PostedFact> fact;

  void fields(auto& field) {
    field("id", defaulted(id));
    field("stream", defaulted(stream));
    field("type", defaulted(type));
    field("email", defaulted(email));
    field("urgent", defaulted(urgent));
    field("group", defaulted(group));
    field("actor", defaulted(actor));
    field("fact", fact);
  }
};

std::string quoted_unless_empty(const std::string& text) {
  return text.empty() ? "" : to_json(text);
}

// In the form that ledger/event.h reads.
std::optional<std::string> append_event_line(const std::string& json, std::string& lines) {
  if (json.size() > kMaxEventBytes) return "is longer than 2 KB";
  PostedEvent event;
  if (!from_json(json, event)) return "is not an object, or has a member of the wrong type";
  const PostedFact fact = event.fact.value_or(PostedFact{"", {""}});
  for (const std::string& cell :
       {quoted_unless_empty(event.id), event.stream, event.type, event.email,
        std::string(event.urgent ? "1" : ""), quoted_unless_empty(event.group), event.actor,
        fact.key, fact.value.json, std::string(), json}) {
    if (cell.find_first_of("\t\r\n") != std::string::npos)
      return "has a tab or a line break in a name";
    lines.append("\t").append(cell);
  }
  lines += '\n';
  return std::nullopt;
}

bool is_internal(const Request& request) {
  for (const ActorClass* actor_class : all_classes()) {
    if (actor_class->name != request.actor.actor_class) continue;
    const auto found =
        std::ranges::find(actor_class->operations, request.operation, &Operation::name);
    return found != actor_class->operations.end() && found->access == Access::kInternal;
  }
  return false;
}

}  // namespace

std::optional<std::string> check_deployment(std::string_view json) {
  Deployment deployment;
  if (!from_json(json, deployment)) return "the argument must be a deployment's settings, in JSON";
  for (const Provider& provider : deployment.providers) {
    if (provider.sends_per_second < 0) return "sendsPerSecond must not be negative";
  }
  if (deployment.retention_ms <= 0) return "retentionMs must be above 0";
  for (const Override& given : deployment.overrides) {
    if (const std::optional<Fault> fault = check(Policy{}, given.policy))
      return fault->field + " " + fault->message;
  }
  return std::nullopt;
}

std::optional<std::string> read_letter(const Request& request, local::Letter& letter) {
  if (request.actor.name.empty()) return "a message needs kind, name and operation";
  if (is_internal(request)) return "only actors may send " + request.operation;
  const bool takes_events = request.operation == "ingest" || request.operation == "publish";
  if (takes_events != request.events.has_value()) return "events go with ingest and publish";
  letter = {request.operation, takes_events ? "" : request.args.json};
  for (std::size_t index = 0; takes_events && index < request.events->size(); ++index) {
    if (const auto complaint = append_event_line((*request.events)[index].json, letter.payload))
      return "events[" + std::to_string(index) + "] " + *complaint;
  }
  return std::nullopt;
}

}  // namespace sumbucket::wasi
