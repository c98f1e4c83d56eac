#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/account/table.h"
#include "actors/account/wait/wait.h"
#include "actors/address/preferences.h"
#include "actors/address/standing.h"
#include "actors/pacer/ticket.h"
#include "delivery/email.h"
#include "ledger/id_set.h"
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

  // For any fate but kLogged.
  std::uint64_t& of(Fate fate) {
    return *std::array{&accepted, &unchanged, &cancelled, &muted, &unsubscribed, &suppressed, &seen}
        [static_cast<std::size_t>(fate)];
  }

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

// All that the account treats differently from one channel to another.
struct Channel {
  // The deployment's providers carry it, under one pacer, and it takes up the host's send room.
  // Otherwise it has a URL of its own, which can be revoked, or stay down for good.
  bool uses_mailers = false;
  bool has_standing = false;         // Its address can unsubscribe, or be suppressed.
  bool follows_preferences = false;  // The digest time, quiet hours and seen marks apply.
  bool is_feed = false;              // Its messages stay with the account.
};

// How to reach a destination. The host makes it from the user's settings.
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

  void fields(auto& field) {
    field(1, "streams", streams);
    field(2, "urgentOnly", is_urgent_only);
    field(3, "policy", dictionary(policy));
    field(4, "quietHours", quiet_hours);
  }
};

// Where the pending report of each alert is, so that a newer one can replace it without a search.
struct AlertStates {
  static constexpr std::size_t kMaxTracked = 10'000;

  struct Latest {
    Hash64 alert{};
    Key event = 0;

    void fields(auto& field) {
      field(1, alert);
      field(2, event);
    }
  };

  std::vector<Latest> latest;  // In the order of `alert`.
  std::vector<Key> outdated;   // Replaced, and still to be swept out.
  std::vector<Hash64> untold;  // Sorted. See alerts.h.

  bool empty() const { return latest.empty() && outdated.empty() && untold.empty(); }
  void note(Hash64 alert, Key event) {
    const auto place = std::ranges::lower_bound(latest, alert, {}, &Latest::alert);
    if (place != latest.end() && place->alert == alert) {
      if (outdated.size() < kMaxTracked) outdated.push_back(place->event);
      place->event = event;
    } else if (latest.size() < kMaxTracked) {
      latest.insert(place, {alert, event});
    }
  }

  void fields(auto& field) {
    field(1, latest);
    field(2, outdated);
    field(3, untold);
  }
};

// A place that an account's events go to. Its slot is its bit in each logged event.
struct Destination {
  // A retired one was a default, and stays for what it still has. The numbers are stored.
  enum class Origin : std::uint8_t { kOwn, kDefault, kRetired };

  std::string name;     // Empty for a free slot.
  std::string address;  // For a URL, a label that gives no secret away.
  Endpoint endpoint;
  Choices choices;
  Standing standing = Standing::kSubscribed;  // As its address last told it.
  bool is_stopped = false;                    // Its URL was revoked.
  Origin origin = Origin::kOwn;

  Counters counters;
  Waits waits;
  Ticket::Rank rank = Ticket::Rank::kNew;  // Of its ordinary mail, in its pacer's queue.
  std::string last_error;
  Millis last_error_ms = kNever;
  std::optional<Millis> failing_since_ms;

  Table<AlertStates> alerts;
  std::vector<Key> last_outdated;   // Of `alerts`, in each bucket and email that has any.
  std::optional<Millis> untold_ms;  // When an untold alert was last reported.

  Channel channel() const {
    const bool is_email = endpoint.channel == kEmailName;
    return {is_email, is_email, is_email, endpoint.channel == "feed"};
  }
  // Otherwise its events wait, until `retention` ends.
  bool is_reachable() const { return !address.empty() && !is_stopped; }
  std::string why_unreachable() const {
    return is_stopped ? "The destination has stopped: set its url again"
                      : "The account has no address: set its email first";
  }
  void wait_for(const Ticket& ticket) {
    const bool is_urgent = ticket.rank == Ticket::Rank::kUrgent;
    if (!is_urgent) rank = ticket.rank;
    waits.set({ticket.at_ms, Reason::kRateLimit, ticket.given_ms, Wait::scope_of(is_urgent)});
  }

  void fields(auto& field) {
    field(1, name);
    if (name.empty()) return;
    field(2, address);
    field(3, endpoint);
    field(4, choices);
    field(5, standing);
    field(6, is_stopped);
    field(7, counters);
    field(8, waits.all);
    field(9, rank);
    field(10, last_error);
    field(11, last_error_ms);
    field(12, failing_since_ms);
    field(13, alerts);
    field(14, last_outdated);
    field(15, untold_ms);
    field(20, origin);
    field.require(standing <= Standing::kSuppressed && rank <= Ticket::Rank::kUrgent);
  }
};

}  // namespace sumbucket
