#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/account/alert_states.h"
#include "actors/address/preferences.h"
#include "actors/address/standing.h"
#include "actors/pacer/ticket.h"
#include "base/wildcard.h"
#include "policy/policy_settings.h"

namespace sumbucket {

// Every accepted event is pending, or in exactly one of the next nine.
struct Counters {
  std::uint64_t accepted = 0;
  std::uint64_t emailed = 0;
  std::uint64_t unchanged = 0;
  std::uint64_t cancelled = 0;
  std::uint64_t muted = 0;
  std::uint64_t unsubscribed = 0;
  std::uint64_t suppressed = 0;
  std::uint64_t failed = 0;
  std::uint64_t expired = 0;
  std::uint64_t seen = 0;

  std::uint64_t duplicates = 0;
  std::uint64_t dropped = 0;
  std::uint64_t emails = 0;
  std::uint64_t deliveries = 0;
  std::uint64_t evaluations = 0;

  void fields(auto& field) {
    field(1, "accepted", accepted);
    field(2, "emailed", emailed);
    field(3, "unchanged", unchanged);
    field(4, "cancelled", cancelled);
    field(5, "muted", muted);
    field(6, "unsubscribed", unsubscribed);
    field(7, "suppressed", suppressed);
    field(8, "failed", failed);
    field(9, "expired", expired);
    field(10, "duplicates", duplicates);
    field(11, "dropped", dropped);
    field(12, "emails", emails);
    field(13, "deliveries", deliveries);
    field(14, "evaluations", evaluations);
    field(15, "seen", seen);
  }
};

// How to reach a destination other than email. The host makes it from the user's settings.
struct Endpoint {
  std::string channel;
  std::string target;  // With the URL and any secret. Only a delivery is given it.
  std::string gate;    // Names the pacer of all destinations that share a rate limit.
  double sends_per_second = 0;

  void fields(auto& field) {
    field(1, "channel", channel);
    field(2, "target", target);
    field(3, "gate", gate);
    field(4, "sendsPerSecond", sends_per_second);
  }
};

// Which events a destination takes, and when.
struct Choices {
  std::vector<std::string> streams;  // Empty for all.
  bool is_urgent_only = false;
  PolicyChanges policy;
  std::optional<QuietHours> quiet_hours;

  bool empty() const {
    return streams.empty() && !is_urgent_only && policy.empty() && !quiet_hours;
  }
  bool takes(std::string_view stream) const {
    return streams.empty() || matches_any(streams, stream);
  }

  void fields(auto& field) {
    field(1, "streams", streams);
    field(2, "urgentOnly", is_urgent_only);
    field(3, "policy", dictionary(policy));
    field(4, "quietHours", quiet_hours);
  }
};

inline constexpr Millis kPutOffMs = 10 * kSecondMs;

// A place that an account's events go to.
struct Destination {
  std::string name;     // Empty for email, and for a free slot.
  std::string address;  // For others than email, a label that gives no secret away.
  Endpoint endpoint;
  Choices choices;
  Standing standing = Standing::kSubscribed;  // As its address last told it. Only email's changes.
  bool is_stopped = false;                    // Its URL was revoked.

  Counters counters;
  Ticket ticket;  // With its pacer. Urgent messages queue apart.
  Ticket urgent_ticket;
  AlertStates alert_states;
  std::string last_error;
  Millis last_error_ms = kNever;
  Millis put_off_until_ms = 0;             // Its address or its pacer could not be asked.
  std::optional<Millis> failing_since_ms;  // Not kept for email.

  bool is_feed() const { return endpoint.channel == "feed"; }
  // Otherwise its events wait, until `retention` ends.
  bool is_reachable() const { return !address.empty() && !is_stopped; }
  Ticket& ticket_for(bool is_urgent) { return is_urgent ? urgent_ticket : ticket; }

  void fields(auto& field) {
    field(1, name);
    if (name.empty()) return;
    field(2, address);
    field(3, endpoint);
    field(4, choices);
    field(5, is_stopped);
    field(6, counters);
    field(7, ticket);
    field(8, urgent_ticket);
    field(9, alert_states);
    field(10, last_error);
    field(11, last_error_ms);
    field(12, put_off_until_ms);
    field(13, failing_since_ms);
  }
};

}  // namespace sumbucket
