#pragma once

#include "actors/account/turn.h"

namespace sumbucket {

// What is left out stays as it is.
struct DestinationChange {
  std::string name;
  bool is_removed = false;
  std::optional<Endpoint> endpoint;  // It also starts a destination that had stopped.
  std::string label;                 // With an endpoint.
  std::optional<std::vector<std::string>> streams;
  std::optional<bool> is_urgent_only;
  PolicyChanges policy;
  bool reset_policy = false;
  std::optional<std::optional<QuietHours>> quiet_hours;

  void fields(auto& field) {
    field("name", name);
    field("isRemoved", defaulted(is_removed));
    field("endpoint", endpoint);
    field("label", defaulted(label));
    field("streams", streams);
    field("urgentOnly", is_urgent_only);
    field("policy", dictionary(policy));
    field("resetPolicy", defaulted(reset_policy));
    field("quietHours", quiet_hours);
  }
};

// A new one starts with the events that come after it. What is pending for a removed one is
// dropped.
void change_destinations(Turn& turn, const std::vector<DestinationChange>& changes);

// An empty one removes it.
void change_address(Turn& turn, const std::string& address);

}  // namespace sumbucket
