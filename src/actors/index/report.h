#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/fields.h"
#include "base/time.h"

namespace sumbucket {

// An account as the index lists it.
struct AccountSummary {
  std::string address;
  std::uint64_t accepted = 0;
  std::uint64_t pending = 0;
  std::uint64_t failed = 0;
  std::uint64_t emails = 0;
  std::string error;  // Of an email that is being retried.
  std::string tenant;
  bool is_held = false;
  bool is_unreachable = false;  // Events wait for an address, or for a URL.
  bool has_others = false;      // Destinations beside email.
  bool is_stopped = false;      // Events wait for a URL.

  void fields(auto& field) {
    field(1, "email", nullable(address));
    field(2, "accepted", accepted);
    field(3, "pending", pending);
    field(4, "failed", failed);
    field(5, "emails", emails);
    field(6, "error", nullable(error));
    field(7, "tenant", nullable(tenant));
    field(8, "isHeld", is_held);
    field(9, "isUnreachable", is_unreachable);
    field(10, "hasOthers", has_others);
    field(11, "isStopped", defaulted(is_stopped));
  }
};

struct Usage {
  std::uint64_t events = 0;
  std::uint64_t emails = 0;
  Millis sending_ms = 0;  // How long the provider took over those emails, in all.

  void fields(auto& field) {
    field("events", events);
    field("emails", emails);
    field("sendingMs", sending_ms);
  }
};

// What an account tells the index, after a send and once a minute while events come.
struct Report {
  AccountSummary summary;
  Usage since_last;

  void fields(auto& field) {
    field("summary", summary);
    field("sinceLast", since_last);
  }
};

struct AccountNews {
  std::string account;
  std::optional<Report> report;  // None: it has been erased.

  void fields(auto& field) {
    field("account", account);
    field("report", report);
  }
};

}  // namespace sumbucket
