#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/turn/alert_rules.h"
#include "actors/turn/categories.h"
#include "actors/turn/overrides.h"
#include "base/zone.h"
#include "delivery/outcome.h"
#include "delivery/retry.h"

namespace sumbucket {

struct Provider {
  std::string name;
  double sends_per_second = 0;  // 0 when it has no limit.

  void fields(auto& field) {
    field("name", name);
    field("sendsPerSecond", sends_per_second);
  }
};

// As much of a tenant's settings as bears on decisions.
struct TenantPolicy {
  PolicyChanges policy;
  std::uint32_t sender_stamp = 0;  // As in Stamps.
  Defaults defaults;
  bool is_unread = false;  // The host could not reach the tenant, so none of this is known.

  void fields(auto& field) {
    field(1, "policy", dictionary(policy));
    field(2, "senderStamp", sender_stamp);
    field(3, "defaults", defaulted(defaults));
    field("isUnread", defaulted(is_unread));
  }
};

// The settings that all actors share.
struct Deployment {
  Overrides overrides;
  Defaults defaults;
  std::vector<Provider> providers{{"mailer"}};  // Of mail, in order of preference.
  bool reports_deliveries = false;
  bool is_read_only = false;
  Millis retention_ms = 7 * kDayMs;
  Millis lease_ms = kDefaultLeaseMs;
  Stamps stamps;
  std::string time_zone = "UTC";
  std::vector<AlertRules> alert_rules;
  // A zone's offsets, from over a week ago until over a week ahead.
  std::function<Zone(std::string_view name)> zone_named;
  std::function<TenantPolicy(const std::string& name)> tenant_named;

  bool has_fallbacks() const { return providers.size() > 1; }
  // A bucket then stays open until the pacer permits its email, and names the provider.
  bool is_paced() const { return has_fallbacks() || providers.front().sends_per_second > 0; }
  // The list may have become shorter since `index` was stored.
  const Provider& provider(std::uint32_t index) const {
    return providers[index < providers.size() ? index : 0];
  }

  void fields(auto& field) {
    field("overrides", overrides);
    field("defaults", defaulted(defaults));
    field("providers", defaulted(providers));
    field("reportsDeliveries", defaulted(reports_deliveries));
    field("isReadOnly", defaulted(is_read_only));
    field("retentionMs", retention_ms);
    field("leaseMs", defaulted(lease_ms));
    field("mailerStamp", stamps.mailer);
    field("senderStamp", stamps.sender);
    field("timeZone", time_zone);
    field("alertRules", defaulted(alert_rules));
    field.require(!providers.empty() && lease_ms > 0);
  }
};

}  // namespace sumbucket
