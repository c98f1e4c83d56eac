#include "actors/engine.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "storage/bundle.h"

namespace sumbucket {
namespace {

constexpr std::array kClasses{&kAccountClass, &kAddressClass,  &kAlertsClass,      &kControlClass,
                              &kInboxClass,   &kIndexClass,    &kMembershipsClass, &kNonceClass,
                              &kPacerClass,   &kRefusalsClass, &kRosterClass,      &kScheduleClass,
                              &kTenantClass,  &kTopicClass};

// A host normally has one deployment. A zone's name may be spelt in any letter case.
constexpr std::size_t kMaxDeployments = 16;
constexpr std::size_t kMaxZones = 1000;

Hash64 identify(ActorTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return turn.incarnation();
}

constexpr std::array kCommonOperations{
    operation<refresh<ActorTurn>>("refresh", Access::kUpkeep),
    // After an import. A class has its own if others, copied at other moments, must agree with it.
    operation<refresh<ActorTurn>>("restored", Access::kInternal),
    operation<identify>("identify", Access::kRead),
};

const Operation* operation_named(const ActorClass& actor_class, std::string_view name) {
  for (const auto table : {actor_class.operations, common_operations()}) {
    const auto found = std::ranges::find(table, name, &Operation::name);
    if (found != table.end()) return &*found;
  }
  return nullptr;
}

TurnResult refused(std::string message) {
  return {.fault = Fault{Fault::Code::kInvalid, std::move(message)}};
}

std::vector<Page> pages_of(const Context& context) {
  std::vector<Page> pages;
  for (const PageRead& given : context.input.pages) {
    Page& page = pages.emplace_back(Page{given.read});
    for (const BlobRecord& record : given.records)
      page.records.push_back({record.key, std::string(context.blob(record.blob))});
  }
  return pages;
}

// Leaves the records in the head, or else moves them all out.
void rebundle(Bundle& bundle, Commit& commit) {
  if (!commit.head) return;
  bundle.head = *commit.head;
  bundle.apply(std::exchange(commit.writes, {}));
  if (commit.may_bundle && bundle.is_small()) {
    commit.head = encode(kHeadKey, bundle);
  } else {
    commit.writes.puts = std::move(bundle.records);
  }
}

std::vector<BlobRecord> framed(std::vector<Record>& records, FrameWriter& frame) {
  std::vector<BlobRecord> places;
  places.reserve(records.size());
  for (Record& record : records)
    places.push_back({record.key, frame.add(std::exchange(record.bytes, {}))});
  return places;
}

StepCommit framed(Commit& commit, FrameWriter& frame) {
  StepCommit result{.deletes = std::move(commit.writes.deletes),
                    .wake_ms = commit.wake_ms,
                    .is_lazy = commit.is_lazy,
                    .is_fleeting = commit.is_fleeting};
  if (commit.head) result.head = frame.add(*commit.head);
  result.puts = framed(commit.writes.puts, frame);
  return result;
}

std::string framed(StepOutput output, FrameWriter frame = {}) {
  frame.add(to_json(output));
  return std::move(frame.frame);
}

std::string fault_frame(Fault fault, std::size_t reply_count) {
  FrameWriter frame;
  const Blob reply = frame.add("{\"fault\":" + to_json(fault) + "}");
  return framed({.replies = std::vector<Blob>(std::max<std::size_t>(reply_count, 1), reply)},
                std::move(frame));
}

}  // namespace

std::span<const ActorClass* const> all_classes() { return kClasses; }

std::span<const Operation> common_operations() { return kCommonOperations; }

std::string Engine::step(std::string_view frame) {
  const std::vector<std::string_view> blobs = split_frame(frame);
  StepRequest input;
  if (blobs.empty() || !from_json(blobs.back(), input))
    return fault_frame({.message = "The step cannot be read"}, 1);
  const auto actor_class = std::ranges::find(kClasses, input.actor_class, &ActorClass::name);
  if (actor_class == kClasses.end())
    return fault_frame({.message = "No actor is of the kind " + input.actor_class},
                       input.payloads.size());
  const Deployment* deployment = deployment_for(input, blobs);
  if (deployment == nullptr && input.deployment)
    return fault_frame({.message = "The deployment cannot be read"}, input.payloads.size());
  if (deployment == nullptr) return framed({.needs = Needs{.deployment = true}});

  now_ms_ = input.now_ms;
  if (zones_.size() >= kMaxZones) zones_.clear();
  for (NamedZone& given : input.zones)
    zones_[given.name] = {Zone(std::move(given.offsets)), now_ms_};

  tenants_.clear();
  for (const NamedTenant& given : input.tenants) {
    Answer<TenantPolicy> answer;
    if (given.reply < blobs.size()) from_json(blobs[given.reply], answer);
    tenants_[given.name] = std::move(answer.value);
  }

  Context context(input, blobs, *deployment);
  TurnResult result = run(**actor_class, context);
  Needs needs{.zones = std::exchange(missing_zones_, {}),
              .tenants = std::exchange(missing_tenants_, {})};
  for (const Read& read : result.needs) needs.reads.push_back({read});
  if (!needs.reads.empty() || !needs.zones.empty() || !needs.tenants.empty())
    return framed({.needs = std::move(needs)});
  if (result.fault) return fault_frame(std::move(*result.fault), input.payloads.size());
  if (!context.renders.empty()) {
    FrameWriter carrier;
    needs.renders = std::move(context.renders);
    if (!result.carried.empty()) needs.carried = {kCarried, framed(result.carried, carrier)};
    return framed({.needs = std::move(needs)}, std::move(carrier));
  }

  StepOutput& output = context.output;
  if (result.commit) output.commit = framed(*result.commit, context.frame);
  if (context.is_reply_deferred) context.replies.clear();
  for (const std::string& reply : context.replies)
    output.replies.push_back(context.frame.add("{\"value\":" + reply + "}"));
  return framed(std::move(output), std::move(context.frame));
}

const Deployment* Engine::deployment_for(const StepRequest& input,
                                         std::span<const std::string_view> blobs) {
  if (input.deployment) {
    Deployment given{
        .zone_named = [this](std::string_view name) { return zone_named(name); },
        .tenant_named = [this](const std::string& name) { return tenant_named(name); }};
    if (*input.deployment >= blobs.size() || !from_json(blobs[*input.deployment], given))
      return nullptr;
    if (deployments_.size() >= kMaxDeployments) deployments_.clear();
    deployments_[input.deployment_id] = std::move(given);
  }
  const auto known = deployments_.find(input.deployment_id);
  return known == deployments_.end() ? nullptr : &known->second;
}

// For one that is missing, the step runs on in UTC, and is then made again.
Zone Engine::zone_named(std::string_view name) {
  const auto known = zones_.find(name);
  if (known != zones_.end() && std::abs(now_ms_ - known->second.given_ms) < kDayMs)
    return known->second.zone;
  missing_zones_.emplace_back(name);
  return {};
}

// Likewise, with no settings.
TenantPolicy Engine::tenant_named(const std::string& name) {
  const auto [known, is_new] = tenants_.try_emplace(name);
  if (is_new) missing_tenants_.push_back(name);
  return known->second;
}

TurnResult Engine::run(const ActorClass& actor_class, Context& context) {
  const StepRequest& input = context.input;
  const Operation* operation = operation_named(actor_class, input.operation);
  const bool erases = input.operation == "erase";
  if (operation == nullptr && !erases) return refused("No operation is named " + input.operation);
  if (context.deployment.is_read_only && (erases || operation->access == Access::kWrite)) {
    return {.fault = Fault{Fault::Code::kOverloaded,
                           "The deployment is read-only: readOnly is set in its config"}};
  }
  if (erases) {
    context.replies = {"null"};
    if (actor_class.after_erasure != nullptr) actor_class.after_erasure(context);
    return {.commit = Commit{}};
  }

  const std::vector<Page> pages = pages_of(context);
  TurnInput turn{.now_ms = input.now_ms,
                 .retention_ms = context.deployment.retention_ms,
                 .pages = pages,
                 .random = input.random,
                 .cache_token = input.cache_token,
                 .commit_error = input.commit_error,
                 .commit_error_ms = input.commit_error_ms,
                 .send_room = input.send_room,
                 .urgent_room = input.urgent_room,
                 .name = input.name,
                 .lease_ms = context.deployment.lease_ms};
  if (input.head) turn.head = context.blob(*input.head);
  Bundle bundle;
  if (turn.head && is_bundle(*turn.head)) {
    Store reader({});
    if (!reader.parse(kHeadKey, *turn.head, bundle)) return {.fault = reader.fault()};
    turn.head = bundle.head;
    turn.whole = &bundle.records;
  } else if (!turn.head && Store(pages).is_empty() == true) {
    turn.whole = &bundle.records;
  }
  TurnResult result = actor_class.take_turn(*operation, turn, recall_cache, context);
  if (result.commit && turn.whole != nullptr) rebundle(bundle, *result.commit);
  return result;
}

}  // namespace sumbucket
