#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "policy/policy_settings.h"

namespace sumbucket {

// What is done with events, apart from timing. The last four apply to a whole account.
struct Handling {
  std::int64_t urgent_per_hour = 10;
  std::int64_t heads_up = 0;
  std::int64_t muted = 0;
  std::int64_t threads = 0;
  std::int64_t max_pending = 2'000'000;
  std::int64_t drop_oldest = 0;
  std::int64_t allow_unsubscribe = 1;
  std::int64_t transactional_per_hour = 20;
};

struct HandlingSetting {
  std::string_view name;
  std::int64_t Handling::* member;
};

inline constexpr std::array<HandlingSetting, 8> kHandlingSettings{{
    {"urgentPerHour", &Handling::urgent_per_hour},
    {"headsUp", &Handling::heads_up},
    {"muted", &Handling::muted},
    {"threads", &Handling::threads},
    {"maxPending", &Handling::max_pending},
    {"dropOldest", &Handling::drop_oldest},
    {"allowUnsubscribe", &Handling::allow_unsubscribe},
    {"transactionalPerHour", &Handling::transactional_per_hour},
}};

// The settings that a deployment, or an account, gives for one stream.
struct Override {
  std::string stream;  // Empty for all streams.
  PolicyChanges policy;
  PolicyChanges handling;

  void fields(auto& field) {
    field(1, "stream", stream);
    field(2, "policy", dictionary(policy));
    field(3, "handling", dictionary(handling));
  }
};
using Overrides = std::vector<Override>;

struct StreamSettings {
  Policy policy;
  Handling handling;
};

// A setting for the stream outranks one for all streams; then the account's its tenant's, and
// that the deployment's.
StreamSettings resolve(const Overrides& deployment, const PolicyChanges& tenant,
                       const Overrides& account, std::string_view stream);

}  // namespace sumbucket
