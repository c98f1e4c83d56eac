#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/fields.h"
#include "base/time.h"

namespace sumbucket {

// Hashes of the deployment's mail settings, to tell when they have been changed. Format 1 had
// none, and reads as 0.
struct Stamps {
  std::uint32_t mailer = 0;  // Of all that bears on sending, the sender included.
  std::uint32_t sender = 0;  // Of what is frozen into an email: its sender, and its links' address.

  void fields(auto& field) {
    field(1, mailer);
    field(2, sender);
  }
};

// How an attempt to send ended.
struct Outcome {
  // The numbers are stored.
  enum class Result : std::uint8_t {
    kSent,
    kRetry,       // A passing fault.
    kRefused,     // No retry can deliver this email.
    kLimited,     // The provider asks for a pause.
    kNeedsSetup,  // The operator has something to fix.
    kDeferred,    // This recipient cannot be reached for now, perhaps for a day.
    kGone,        // The destination's URL has been revoked.
  };

  // Whose setting keeps an email from going. The numbers are stored.
  enum class Owner : std::uint8_t { kProvider, kSender, kRecipient };

  std::uint64_t number = 0;
  std::uint32_t attempt = 0;
  Result result = Result::kSent;
  std::string text;  // What the provider said, or what went wrong.
  Millis retry_after_ms = 0;
  Millis took_ms = 0;
  bool may_have_sent = false;  // It failed, but the provider may have taken the email first.
  Owner owner = Owner::kProvider;

  void fields(auto& field) {
    field("kind", result);
    field("text", defaulted(text));
    field("retryAfterMs", defaulted(retry_after_ms));
    field("tookMs", defaulted(took_ms));
    field("mayHaveSent", defaulted(may_have_sent));
    field("owner", defaulted(owner));
  }
};

// The other failures are about one email, recipient or sender, and say nothing of the provider.
constexpr bool is_providers_trouble(const Outcome& outcome) {
  return outcome.result == Outcome::Result::kRetry || outcome.result == Outcome::Result::kLimited ||
         (outcome.result == Outcome::Result::kNeedsSetup &&
          outcome.owner == Outcome::Owner::kProvider);
}

constexpr std::array<std::string_view, 3> names_of(Outcome::Owner /*owner*/) {
  return {"provider", "sender", "recipient"};
}

constexpr std::array<std::string_view, 7> names_of(Outcome::Result /*result*/) {
  return {"sent", "retry", "refused", "limited", "held", "deferred", "gone"};
}

// An attempt that has ended.
struct Try {
  std::string provider;  // A mailer's name, or a channel's.
  Outcome::Result outcome = Outcome::Result::kSent;
  Millis at_ms = 0;

  void fields(auto& field) {
    field(1, "provider", provider);
    field(2, "outcome", outcome);
    field(3, "atMs", at_ms);
    field.require(outcome <= Outcome::Result::kGone);
  }
};

}  // namespace sumbucket
