#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "actors/account/turn.h"
#include "recap/digest.h"

// Getting due emails ready to send: digest, render, freeze and lease.
namespace sumbucket {

// What the host needs to render an email.
struct Draft {
  std::uint64_t number = 0;
  Email email;
  Digest digest;
  Recipient recipient;
  std::string channel;  // Empty for email.

  void fields(auto& field) {
    field("channel", channel);
    field("recipient", recipient);
    field("email", NumberedEmail{number, email});
    field("activity", digest.activity);
    field("kinds", digest.kinds.ranked());
    field("isActivity", digest.kinds.is_activity());
    field("folds", digest.folds);
    field("thread", digest.thread);
    field("facts", digest.facts);
    field("groups", digest.groups);
    field("urgent", digest.urgent);
    field("first", digest.first);
    field("newest", digest.newest);
  }
};

struct Rendering {
  std::uint64_t number = 0;
  std::string frozen;
  std::string error;    // Set instead when rendering failed.
  std::string warning;  // Such as a template that failed, and gave way to the default.
};

// An email that the host may send, once the turn is committed.
struct Claim {
  std::uint64_t number = 0;
  std::uint32_t attempt = 0;
  std::string frozen;
  std::uint32_t slot = 0;
};

struct ClaimResult {
  // Like a store's needs: if any, the host renders them and runs the operation again.
  std::vector<Draft> drafts;
  std::vector<Claim> claims;
  bool is_reading = false;  // A large recap takes several turns to read, and stays due until then.
};

// For a destination that is not paced.
ClaimResult claim_due_emails(Turn& turn, std::span<const Rendering> renderings,
                             std::uint32_t slot = 0);

// For a permit of the pacer's: closes the bucket that is first in line, and claims that alone.
ClaimResult claim_one_email(Turn& turn, std::span<const Rendering> renderings,
                            std::uint32_t slot = 0, std::uint32_t provider = 0);

}  // namespace sumbucket
