#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/address/standing.h"
#include "actors/turn/actor_turn.h"
#include "delivery/notices.h"

// An address has an actor of its own, named by its hash, so that its wishes outlive any account.
// It also queues the notices that tell the app of them, which makes the two one commit.
namespace sumbucket {

inline constexpr std::size_t kMaxOptOuts = 50'000;

struct Suppression {
  std::string reason;
  std::string detail;
  Millis at_ms = 0;

  void fields(auto& field) {
    field(1, "reason", reason);
    field(2, "detail", nullable(detail));
    field(3, "atMs", defaulted(at_ms));
  }
};

// What the app is to hear of one change, by each of its two ways to listen.
struct Tidings {
  Notice notice;
  Notice delivery_notice;

  void fields(auto& field) {
    field("notice", defaulted(notice));
    field("deliveryNotice", defaulted(delivery_notice));
  }
};

struct AddressHead : ActorHead {
  static constexpr std::string_view kClassName = "address";

  std::optional<Suppression> suppression;
  std::vector<Hash64> opted_out;  // Accounts.
  // Apart, so that a listener that is down does not delay the other.
  NoticeQueue choices;
  NoticeQueue deliveries;

  void fields(auto& field) {
    field(1, incarnation);
    field(2, suppression);
    field(3, opted_out);
    field(4, choices.notices);
    field(5, choices.due_ms);
    field(6, choices.attempts);
    field(7, deliveries);
  }
};

using AddressTurn = TurnOn<AddressHead>;

struct AddressQuery {
  std::string account;

  void fields(auto& field) { field("account", account); }
};

struct AddressStatus {
  Standing standing = Standing::kSubscribed;  // For the account that was asked about.
  std::optional<Suppression> suppression;

  void fields(auto& field) {
    field("standing", standing);
    field("suppression", suppression);
  }
};

Standing standing_of(const AddressTurn& turn, std::string_view account);

// These two queue `tidings` only if they change something.
void set_opted_out(AddressTurn& turn, std::string_view account, bool opted_out, Tidings tidings);
void set_suppression(AddressTurn& turn, std::optional<Suppression> suppression, Tidings tidings);

// Adds the wishes and notices of an imported head to those that were made here meanwhile.
void absorb(AddressTurn& turn, AddressHead imported);

Commit commit(AddressTurn& turn);

}  // namespace sumbucket
