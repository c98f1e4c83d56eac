#pragma once

#include "actors/account/filter/filtering.h"
#include "actors/account/log/ingest.h"
#include "actors/account/log/log.h"
#include "actors/account/send/send.h"
#include "actors/account/settings.h"
#include "actors/account/timer/jobs.h"
#include "actors/account/timer/retention.h"
#include "actors/account/views/history.h"
#include "actors/account/views/status.h"
#include "virtual_actor.h"

namespace sumbucket::test {

struct SentEmail {
  Millis at_ms = 0;
  std::uint64_t number = 0;
  Digest digest;
  Email email;  // As it was frozen.
};

inline std::vector<OverrideChange> for_all_streams(PolicyChanges policy,
                                                   PolicyChanges handling = {}) {
  return {{.values = {"", std::move(policy), std::move(handling)}}};
}

// A whole host for one account, with instant sends.
class VirtualAccount : public VirtualActor {
 public:
  Deployment deployment{.zone_named = [](std::string_view) { return Zone(); }};
  Standing standing = Standing::kSubscribed;  // What its address would say.
  std::vector<Report> reports;
  std::string own_address = "ann@example.com";
  std::function<Outcome::Result(const Leased&)> mailer = [](const Leased&) {
    return Outcome::Result::kSent;
  };
  std::vector<SentEmail> sent;

  IntakeResult push(const std::vector<TestEvent>& events) {
    return take(lines_of(events), std::nullopt);
  }
  IntakeResult take(std::string_view lines, std::optional<Hash64> topic);
  std::uint64_t cancel(const Selection& selection);
  // Makes every wake-up call until then, and sends what each one leases.
  void run_until(Millis end_ms);
  void run_for(Millis span_ms) { run_until(now_ms + span_ms); }
  // One wake-up call, whose leases are left to the caller.
  std::vector<Leased> wake(std::optional<Ticket> ticket = std::nullopt);
  void change(const SettingsChange& change);

  Head head();
  std::string reason(std::size_t stream = 0);
  // The JSON of every event in an email, read page by page.
  std::vector<std::string> events_of(std::uint64_t email);

  void write(const std::function<bool(Turn&)>& operation) { run(operation, deployment); }
  void read(const std::function<void(Turn&)>& operation);

 private:
  std::map<std::uint64_t, Digest> digests_;
};

}  // namespace sumbucket::test
