#pragma once

#include "actors/account/turn.h"

// An account's deliveries that have failed for good, or that are stuck.
namespace sumbucket {

struct FailureQuery {
  Millis since_ms = 0;  // Limits only those that failed: a stuck one is always listed.
  Millis until_ms = kNever;
  std::optional<std::string> cause;
  std::optional<std::string> provider;

  void fields(auto& field) {
    field("sinceMs", defaulted(since_ms));
    field("untilMs", defaulted(until_ms));
    field("cause", cause);
    field("provider", provider);
  }
};

struct FailedDelivery {
  std::optional<std::uint64_t> number;  // None for a bucket.
  bool is_final = false;
  std::string cause;
  Millis at_ms = 0;  // When it failed, or began to wait.
  std::uint64_t count = 0;
  std::string stream;
  std::string destination;
  std::string provider;
  std::string error;
  std::string tenant;

  void fields(auto& field) {
    field("number", number);
    field("isFinal", is_final);
    field("cause", cause);
    field("atMs", at_ms);
    field("count", count);
    field("stream", stream);
    field("destination", destination);
    field("provider", nullable(provider));
    field("error", nullable(error));
    field("tenant", nullable(tenant));
  }
};

// All that are stuck, and the last 100 that failed.
std::vector<FailedDelivery> list_failures(Turn& turn, const FailureQuery& query);

// Ends the wait of an email that is being retried. False if it is not in the outbox.
bool hasten_retry(Turn& turn, std::uint64_t number);

// Whether a message may be with a provider at this moment.
bool is_sending(const Turn& turn);

}  // namespace sumbucket
