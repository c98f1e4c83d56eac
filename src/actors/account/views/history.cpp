#include "actors/account/views/history.h"

#include <algorithm>

#include "actors/account/timer/retention.h"

namespace sumbucket {
namespace {

constexpr std::uint32_t kEmailsSearchedPerPage = 1000;
constexpr int kReadsPerEventPage = 4;
constexpr std::uint32_t kTraceRowsPerRead = 5000;
constexpr std::size_t kTraceEventsPerPage = 10'000;    // Formatting more would delay the host.
constexpr std::uint32_t kEventsTriedPerPage = 10'000;  // So would searching more.

bool contains(std::string_view text, const Search& search) {
  const auto is_either = [&](char letter, const char& lower) {
    return letter == lower || letter == search.upper[&lower - search.lower.data()];
  };
  return !std::ranges::search(text, search.lower, is_either).empty();
}

bool is_wanted(const LoggedEvent& event, const EventQuery& query, const KindTable& kinds) {
  const Gist gist(event);
  if (query.level && gist.level() != query.level) return false;
  if (query.kind || query.value) {
    const Sorted sorted = kinds.sort(gist);
    const auto is_value = [&](const PlacedValue& each) {
      return shown_value(each.text) == query.value;
    };
    if ((query.kind && kinds.number_of(sorted) != *query.kind) ||
        (query.value && std::ranges::none_of(sorted.places.values(), is_value)))
      return false;
  }
  return !query.search ||
         std::ranges::any_of(std::array{"title", "body", "actor", "type"}, [&](const char* name) {
           return contains(gist.text(name), *query.search);
         });
}

}  // namespace

NumberedEmail as_of_now(Turn& turn, Key key, Email email) {
  if (const OutboxEntry* entry = find_entry(turn.head.outbox, number_of(key))) {
    email.attempts = entry->attempts;
    email.error = entry->error;
    email.tries = entry->tries;
  }
  return {number_of(key), std::move(email)};
}

EmailPage list_emails(Turn& turn, std::uint64_t before, std::optional<Email::State> state,
                      std::uint32_t limit) {
  EmailPage page;
  if (!turn.require_existing()) return page;
  const std::uint64_t end = std::min(before, turn.head.next_email);
  const std::uint32_t span = state ? kEmailsSearchedPerPage : limit;
  const std::uint64_t begin = end - std::min<std::uint64_t>(end, span);

  turn.store.scan<Email>({email_key(begin), email_key(end)}, span, [&](Key key, Email& email) {
    if (is_past_retention(turn, email) || (state && email.state != *state)) return true;
    page.emails.push_back(as_of_now(turn, key, std::move(email)));
    return true;
  });
  if (begin > 1) {
    turn.store.scan<Email>({email_key(0), email_key(begin)}, 1, [&](Key, Email&) {
      page.before = begin;
      return false;
    });
  }
  std::ranges::reverse(page.emails);
  if (page.emails.size() > limit) {
    page.emails.resize(limit);
    page.before = page.emails.back().number;
  }
  return page;
}

EventPage list_events(Turn& turn, const EventQuery& query) {
  std::optional<Email> found = turn.require_email(query.number);
  if (!found) return {};
  const std::uint32_t slot = found->events.slot;
  EventPage page{.email = std::move(*found),
                 .number = query.number,
                 .recipient = turn.recipient(slot),
                 .shows_kinds = query.shows_kinds};
  if (page.email.has_kinds && (query.shows_kinds || query.kind || query.value))
    page.kinds =
        turn.store.expect<KindTable>(key_of(kKindTableSpace, query.number)).value_or(KindTable());
  const EventRange& all = page.email.events;
  EventRange unread = all.part(all.first + std::min(query.from, all.size()), all.end);
  const bool is_filtered = query.kind || query.search || query.level || query.value;
  std::size_t bytes = 0;
  std::size_t tried = 0;
  for (int reads = 0; reads < (is_filtered ? 1 : kReadsPerEventPage) &&
                      page.events.size() < query.limit && bytes < kPageBytes / 2;
       ++reads) {
    take_events(turn.store, unread, is_filtered ? kEventsTriedPerPage : query.limit,
                [&](const LogRow& row, const LoggedEvent& event) {
                  if (page.events.size() == query.limit || ++tried > kEventsTriedPerPage)
                    return false;
                  if (is_filtered && !is_wanted(event, query, page.kinds)) return true;
                  page.events.push_back(
                      {unread.first - all.first, row.at_ms, event.json, Gist(event).level()});
                  bytes += event.json.size();
                  return true;
                });
    if (!turn.store.ok()) break;
  }
  if (unread.size() > 0) page.next = unread.first - all.first;
  return page;
}

TracePage export_trace(Turn& turn, std::optional<std::uint64_t> email, Key from, bool with_events) {
  TracePage page;
  if (!turn.require_existing()) return page;
  const Head& head = turn.head;
  KeyRange keys{key_of(log_space(0), 0), kEndKey};
  Readers readers = kAllReaders;
  if (email) {
    const std::optional<Email> found = turn.require_email(*email);
    if (!found) return page;
    keys = found->events.keys();
    readers = reader_bit(found->events.slot);
  }
  keys.from = std::max(keys.from, from);

  Key last = 0;
  const bool more =
      turn.store.scan_page<LogRow>(keys, kTraceRowsPerRead, [&](Key key, const LogRow& row) {
        std::string_view stream;
        for (std::uint32_t lane = 0; stream.empty() && lane < head.lanes.size(); ++lane) {
          if (head.reads(lane, log_of(key))) stream = head.lanes[lane].name;
        }
        for (const LoggedEvent& event : row.events) {
          if ((event.readers() & readers) != 0)
            page.rows.push_back({row.at_ms, event.stream.empty() ? stream : event.stream,
                                 event.type, with_events ? event.json : ""});
        }
        last = key;
        return page.rows.size() < kTraceEventsPerPage;
      });
  if (more || page.rows.size() >= kTraceEventsPerPage) page.next = last + 1;
  return page;
}

}  // namespace sumbucket
