#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "account/history.h"
#include "account/ingest.h"
#include "account/retention.h"
#include "account/sending.h"
#include "account/settings.h"
#include "account/status.h"

namespace sumbucket::test {

struct TestEvent {
  std::string id;
  std::string stream;
  std::string type = "like";
  std::string json = "{}";
};

// `count` events whose ids and JSON are `prefix` and a number.
std::vector<TestEvent> numbered(const std::string& prefix, int count,
                                const std::string& stream = "");

struct Delivery {
  Millis at_ms = 0;
  std::uint64_t number = 0;
  Email email;  // As it was frozen.
};

// A whole host for one account: records in a map, a virtual clock, and instant sends.
class VirtualAccount {
 public:
  Config config;
  Millis now_ms = 0;
  std::string own_address = "ann@example.com";
  std::function<Outcome::Kind(const Claim&)> mailer = [](const Claim&) {
    return Outcome::Kind::kSent;
  };

  std::optional<std::string> stored_head;
  std::map<Key, std::string> records;
  Millis wake_ms = kNever;

  std::vector<Delivery> sent;
  std::optional<Fault> fault;  // Of the last operation.
  std::size_t rows_written = 0;
  std::size_t rows_read = 0;

  IngestResult push(const std::vector<TestEvent>& events);
  // Makes every wake-up call until then, and sends what each one claims.
  void run_until(Millis end_ms);
  void run_for(Millis span_ms) { run_until(now_ms + span_ms); }
  // One wake-up call, whose claims are left to the caller.
  std::vector<Claim> wake();
  void restart() { ++cache_token_; }
  void change(const SettingsChange& change);

  Head head();
  std::string reason(std::size_t stream = 0);
  // The JSON of every event in an email, read page by page.
  std::vector<std::string> events_of(std::uint64_t email);

  // Runs an operation as a host does, and commits it unless it fails or returns false.
  void write(const std::function<bool(Turn&)>& operation);
  void read(const std::function<void(Turn&)>& operation);

 private:
  Page fetch(const Read& read);
  void apply(Commit commit);

  IdCache cache_{std::size_t{64} << 20};
  IdCache::Token cache_token_ = 1;
  std::uint64_t incarnations_ = 0;
};

}  // namespace sumbucket::test
