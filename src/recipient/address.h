#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actor/actor_turn.h"
#include "recipient/standing.h"

// An address has an actor of its own, named by its hash, so that its wishes outlive any account.
// It also queues the notices that tell the app of them, which makes the two one commit.
namespace sumbucket {

inline constexpr std::size_t kMaxOptOuts = 50'000;
inline constexpr std::size_t kMaxNotices = 50;
inline constexpr Millis kNoticeLifeMs = 3 * kDayMs;

struct Suppression {
  std::string reason;
  std::string detail;
  Millis at_ms = 0;
};

struct Notice {
  std::string subject;  // A later notice on the same subject replaces this one.
  std::string id;
  std::string json;  // Empty when nobody listens.
  Millis queued_ms = 0;
};

struct AddressHead : ActorHead {
  std::optional<Suppression> suppression;
  std::vector<Hash64> opted_out;  // Accounts.
  std::vector<Notice> notices;    // Oldest first, and delivered in that order.
  Millis notice_due_ms = 0;       // The next attempt, or the end of a lease.
  std::uint32_t notice_attempts = 0;
};

template <class Archive>
void fields(Archive& archive, Suppression& suppression) {
  archive(suppression.reason, suppression.detail, suppression.at_ms);
}

template <class Archive>
void fields(Archive& archive, Notice& notice) {
  archive(notice.subject, notice.id, notice.json, notice.queued_ms);
}

template <class Archive>
void fields(Archive& archive, AddressHead& head) {
  archive(head.incarnation, head.suppression, head.opted_out, head.notices, head.notice_due_ms,
          head.notice_attempts);
}

using AddressTurn = TurnOn<AddressHead>;

Standing standing_of(const AddressTurn& turn, std::string_view account);

// These two queue `notice` only if they change something.
void set_opted_out(AddressTurn& turn, std::string_view account, bool opted_out, Notice notice);
void set_suppression(AddressTurn& turn, std::optional<Suppression> suppression, Notice notice);

void queue_notice(AddressTurn& turn, Notice notice);
// Leases the oldest notice, if it is due.
std::optional<Notice> claim_notice(AddressTurn& turn);
void settle_notice(AddressTurn& turn, std::string_view id, bool was_delivered);

Commit commit(AddressTurn& turn);

}  // namespace sumbucket
