#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/time.h"

namespace sumbucket {

// One email of a batching rule.
struct Cut {
  Millis opened_ms = 0;  // When its oldest event arrived.
  Millis sent_ms = 0;
};

// How a rule cut one account's arrivals into emails.
struct Cuts {
  std::vector<Cut> emails;  // In order of opening.
  // An index into `emails` for each arrival, since Novu lets an event overtake an open window.
  std::vector<std::uint32_t> email_of_arrival;

  void clear() {
    emails.clear();
    email_of_arrival.clear();
  }

  // Starts an email, which has no arrival yet, and returns its index.
  std::size_t open(Cut email) {
    emails.push_back(email);
    return emails.size() - 1;
  }

  // Puts the next arrival in an email.
  void add_to(std::size_t email) { email_of_arrival.push_back(static_cast<std::uint32_t>(email)); }

  // Makes one email of all the arrivals not yet placed before index `arrival_end`.
  void add_run(Cut email, std::size_t arrival_end) {
    email_of_arrival.resize(arrival_end, static_cast<std::uint32_t>(open(email)));
  }
};

// Emails, plus the wait of each one's oldest event in units of `email_cost_ms`.
inline double cost_of(const Cuts& cuts, Millis email_cost_ms) {
  Millis waited_ms = 0;
  for (const Cut& email : cuts.emails) waited_ms += email.sent_ms - email.opened_ms;
  return static_cast<double>(cuts.emails.size()) +
         static_cast<double>(waited_ms) / static_cast<double>(email_cost_ms);
}

}  // namespace sumbucket
