#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "actors/turn/operation.h"

namespace sumbucket {

extern const ActorClass kAccountClass;
extern const ActorClass kAddressClass;
extern const ActorClass kAlertsClass;
extern const ActorClass kControlClass;
extern const ActorClass kInboxClass;
extern const ActorClass kIndexClass;
extern const ActorClass kMembershipsClass;
extern const ActorClass kNonceClass;
extern const ActorClass kPacerClass;
extern const ActorClass kRefusalsClass;
extern const ActorClass kRosterClass;
extern const ActorClass kScheduleClass;
extern const ActorClass kTenantClass;
extern const ActorClass kTopicClass;

std::span<const ActorClass* const> all_classes();
// Every class takes these, beside its own.
std::span<const Operation> common_operations();

// Every actor of a host. It keeps only caches: an actor's state comes with each step.
class Engine {
 public:
  // From a frame with a StepRequest to one with a StepOutput.
  std::string step(std::string_view frame);

  // By default, six accounts at their limit of ids, which leaves most of a Worker's 128 MB free.
  RecallCache recall_cache{std::size_t{24} << 20};

 private:
  struct KnownZone {
    Zone zone;
    Millis given_ms = 0;
  };

  // Null if the host has yet to give it.
  const Deployment* deployment_for(const StepRequest& input,
                                   std::span<const std::string_view> blobs);
  Zone zone_named(std::string_view name);
  TenantPolicy tenant_named(const std::string& name);
  TurnResult run(const ActorClass& actor_class, Context& context);

  std::map<std::uint32_t, Deployment> deployments_;
  std::map<std::string, KnownZone, std::less<>> zones_;
  // Of the step under way.
  Millis now_ms_ = 0;
  std::vector<std::string> missing_zones_;
  std::map<std::string, TenantPolicy> tenants_;  // Those of the present step.
  std::vector<std::string> missing_tenants_;
};

}  // namespace sumbucket
