#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "account/head.h"
#include "delivery/email.h"
#include "ledger/id_cache.h"
#include "storage/store.h"

namespace sumbucket {

// The deployment's settings.
struct Config {
  Policy policy;
  Millis retention_ms = 7 * kDayMs;
};

// All that the host brings to an operation.
struct TurnInput {
  Config config;
  Millis now_ms = 0;
  std::optional<std::string_view> head;  // None for an account with nothing stored.
  std::span<const Page> pages;
  Hash64 fresh_incarnation{};  // Random; used if this turn creates the account.
  IdCache::Token cache_token = 0;
};

struct Commit {
  std::optional<std::string> head;  // None: erase the account, with all its records.
  Writes writes;
  Millis wake_ms = kNever;  // An early, late or repeated wake-up is harmless.
};

// One operation on one account. Construct it, check `store.ok()`, run one operation, and check
// again: the host then supplies the store's needs, reports its fault, or writes `commit`.
struct Turn {
  Turn(const TurnInput& input, IdCache& cache);

  // Fails the turn if the account is unknown.
  bool require_account();
  // The account's id set, or null when the store is not `ok`.
  CachedIds* ids();
  // An email that is still within `retention`; fails the turn otherwise.
  std::optional<Email> require_email(std::uint64_t number);
  void note_error(std::string error);

  Config config;
  Millis now_ms;
  Store store;
  Head head;
  bool exists = false;
  Policy policy;  // The deployment's, with the account's own settings.

 private:
  IdCache& cache_;
  IdCache::Token cache_token_;
};

// Closes the buckets that are due, and returns what the host must write.
Commit commit(Turn& turn);

}  // namespace sumbucket
