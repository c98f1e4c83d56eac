#include "virtual_account.h"

#include <catch2/catch_test_macros.hpp>

namespace sumbucket::test {

std::vector<TestEvent> numbered(const std::string& prefix, int count, const std::string& stream) {
  std::vector<TestEvent> events;
  events.reserve(count);
  for (int i = 0; i < count; ++i) {
    const std::string name = prefix + std::to_string(i);
    events.push_back({.id = name, .stream = stream, .json = name});
  }
  return events;
}

IngestResult VirtualAccount::push(const std::vector<TestEvent>& events) {
  std::vector<Event> views;
  views.reserve(events.size());
  for (const TestEvent& event : events) {
    views.push_back(
        {.id = event.id, .stream = event.stream, .type = event.type, .json = event.json});
  }
  IngestResult result;
  write([&](Turn& turn) {
    result = ingest(turn, views, own_address);
    return true;
  });
  return result;
}

void VirtualAccount::run_until(Millis end_ms) {
  for (int calls = 0; wake_ms <= end_ms; ++calls) {
    if (calls > 100'000) FAIL("The account keeps asking to be woken");
    now_ms = std::max(now_ms, wake_ms);
    for (const Claim& claim : wake()) {
      const Outcome::Kind kind = mailer(claim);
      if (kind == Outcome::Kind::kSent) {
        Delivery& delivery = sent.emplace_back(now_ms, claim.number);
        decode(email_key(claim.number), records.at(email_key(claim.number)), delivery.email);
      }
      write([&](Turn& turn) {
        settle(turn, {claim.number, claim.attempt, kind, kind == Outcome::Kind::kSent ? "" : "no"});
        return true;
      });
    }
    if (fault) FAIL(fault->message);
  }
  now_ms = end_ms;
}

std::vector<Claim> VirtualAccount::wake() {
  std::vector<Rendering> renderings;
  ClaimResult result;
  do {
    for (const Draft& draft : result.drafts) {
      renderings.push_back({draft.number, draft.email.address + " at " + std::to_string(now_ms)});
    }
    write([&](Turn& turn) {
      result = claim_due_emails(turn, renderings);
      if (result.drafts.empty() && turn.store.ok()) tidy(turn);
      return result.drafts.empty();
    });
  } while (!fault && !result.drafts.empty());
  return result.claims;
}

void VirtualAccount::change(const SettingsChange& change) {
  write([&](Turn& turn) {
    change_settings(turn, change);
    return true;
  });
}

Head VirtualAccount::head() {
  Head copy;
  read([&](Turn& turn) { copy = turn.head; });
  return copy;
}

std::string VirtualAccount::reason(std::size_t stream) {
  std::string reason;
  read([&](Turn& turn) { reason = status_of(turn).streams.at(stream).reason; });
  return reason;
}

std::vector<std::string> VirtualAccount::events_of(std::uint64_t email) {
  std::vector<std::string> events;
  for (std::optional<std::uint64_t> next = 0; next;) {
    read([&](Turn& turn) {
      const EventPage page = list_events(turn, email, *next, 1000);
      if (!turn.store.ok()) return;
      for (const ReadEvent& event : page.events) events.emplace_back(event.json);
      next = page.next;
    });
    if (fault) break;
  }
  return events;
}

void VirtualAccount::write(const std::function<bool(Turn&)>& operation) {
  std::vector<Page> pages;
  const Hash64 incarnation{++incarnations_};
  while (true) {
    Turn turn({config, now_ms, stored_head, pages, incarnation, cache_token_}, cache_);
    const bool wants_commit = turn.store.ok() && operation(turn);
    if (turn.store.needs().empty()) {
      fault = turn.store.fault();
      if (wants_commit && !fault) apply(commit(turn));
      return;
    }
    for (const Read& need : turn.store.needs()) pages.push_back(fetch(need));
  }
}

void VirtualAccount::read(const std::function<void(Turn&)>& operation) {
  write([&](Turn& turn) {
    operation(turn);
    return false;
  });
}

Page VirtualAccount::fetch(const Read& read) {
  Page page{read};
  std::size_t bytes = 0;
  for (auto it = records.lower_bound(read.range.from); it != records.end(); ++it) {
    if (it->first >= read.range.to || page.records.size() == read.limit || bytes >= kPageBytes)
      break;
    page.records.push_back({it->first, it->second});
    bytes += it->second.size();
  }
  rows_read += page.records.size();
  return page;
}

void VirtualAccount::apply(Commit commit) {
  stored_head = std::move(commit.head);
  wake_ms = commit.wake_ms;
  if (!stored_head) commit.writes.deletes.push_back({0, kEndKey});
  rows_written += 1 + commit.writes.puts.size();
  for (const KeyRange& range : commit.writes.deletes) {
    const std::size_t before = records.size();
    records.erase(records.lower_bound(range.from), records.lower_bound(range.to));
    rows_written += before - records.size();
  }
  for (Record& record : commit.writes.puts) {
    if (record.bytes.size() > 1'000'000) FAIL("A record is over 1 MB");
    records[record.key] = std::move(record.bytes);
  }
}

}  // namespace sumbucket::test
