#include "virtual_account.h"

#include <array>
#include <catch2/catch_test_macros.hpp>

namespace sumbucket::test {

IntakeResult VirtualAccount::take(std::string_view lines, std::optional<Hash64> topic) {
  IntakeResult result;
  bool is_over = false;
  write([&](Turn& turn) {
    if (turn.head.email().standing != Standing::kSubscribed)
      accept_standing(turn, kEmailSlot, turn.head.email().address, standing);
    const std::array requests{lines};
    const auto results = ingest(turn, requests, {.own_address = own_address, .topic = topic});
    result = results.empty() ? IntakeResult() : results.front();
    is_over = is_over_bound(turn);
    return true;
  });
  while (is_over && !fault) {
    write([&](Turn& turn) {
      drop_oldest(turn);
      is_over = is_over_bound(turn);
      return true;
    });
  }
  return result;
}

std::uint64_t VirtualAccount::cancel(const Selection& selection) {
  std::uint64_t cancelled = 0;
  for (CancelResult page{.next = 0}; page.next;) {
    const Key from = *page.next;
    write([&](Turn& turn) {
      page = sumbucket::cancel(turn, selection, from);
      return true;
    });
    if (fault) break;
    cancelled += page.cancelled;
  }
  return cancelled;
}

void VirtualAccount::run_until(Millis end_ms) {
  for (int calls = 0; wake_ms <= end_ms; ++calls) {
    if (calls > 100'000) FAIL("The account keeps asking to be woken");
    now_ms = std::max(now_ms, wake_ms);
    for (const Leased& leased : wake()) {
      const Outcome::Result result = mailer(leased);
      if (result == Outcome::Result::kSent) {
        SentEmail& delivery = sent.emplace_back(now_ms, leased.number, digests_[leased.number]);
        Store({}).parse(email_key(leased.number), records.at(email_key(leased.number)),
                        delivery.email);
      }
      std::optional<Report> report;
      write([&](Turn& turn) {
        report = finish_attempt(
            turn, turn.head.incarnation,
            {leased.number, leased.attempt, result, result == Outcome::Result::kSent ? "" : "no"});
        return true;
      });
      if (report) reports.push_back(*report);
    }
    if (fault) FAIL(fault->message);
  }
  now_ms = end_ms;
}

std::vector<Leased> VirtualAccount::wake(std::optional<Ticket> ticket) {
  std::vector<Rendering> renderings;
  Progress result;
  std::vector<Task> tasks;
  do {
    for (const Draft& draft : result.drafts) {
      digests_[draft.number] = draft.digest;
      renderings.push_back({draft.number, draft.email.address + " at " + std::to_string(now_ms)});
    }
    write([&](Turn& turn) {
      const std::string address = turn.head.email().address;
      if (due_send(turn) && standing != Standing::kSubscribed)
        accept_standing(turn, kEmailSlot, address, standing);
      withhold_pending(turn);
      result = use_permit(turn, {.address = address, .permit = {.ticket = ticket}}, renderings);
      if (!result.drafts.empty() || !turn.store.ok()) return false;
      const StepRequest request{.now_ms = now_ms};
      Context context(request, {}, deployment);
      run_timers(turn, context);
      tasks = context.output.tasks;
      return true;
    });
  } while (!fault && !result.drafts.empty());
  for (const Task& task : tasks) {
    AccountNews news;
    if (from_json(task.calls.at(0).payload, news) && news.report) reports.push_back(*news.report);
  }
  return result.leased;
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
      const EventPage page = list_events(turn, {email, *next, 1000});
      if (!turn.store.ok()) return;
      for (const ReadEvent& event : page.events) events.emplace_back(event.json);
      next = page.next;
    });
    if (fault) break;
  }
  return events;
}

void VirtualAccount::read(const std::function<void(Turn&)>& operation) {
  write([&](Turn& turn) {
    operation(turn);
    return false;
  });
}

}  // namespace sumbucket::test
