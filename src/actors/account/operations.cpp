#include <algorithm>
#include <limits>

#include "actors/account/destination/feed.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/filter/silences.h"
#include "actors/account/log/ingest.h"
#include "actors/account/log/log.h"
#include "actors/account/memory/kinds.h"
#include "actors/account/send/send.h"
#include "actors/account/send/steps.h"
#include "actors/account/send/telling.h"
#include "actors/account/settings.h"
#include "actors/account/timer/scheduled.h"
#include "actors/account/views/failures.h"
#include "actors/account/views/history.h"
#include "actors/account/views/later.h"
#include "actors/account/views/lookup.h"
#include "actors/account/views/pending.h"
#include "actors/account/views/status.h"
#include "actors/engine.h"
#include "actors/topic/waves.h"

// The operations of an account. Work that takes several turns lets other turns in between.
namespace sumbucket {
namespace {

struct CancelRequest {
  Selection selection;
  Key from = 0;
  std::uint64_t cancelled = 0;  // So far.

  void fields(auto& field) {
    selection.fields(field);
    field("from", defaulted(from));
    field("cancelled", defaulted(cancelled));
  }
};

struct EmailQuery {
  std::uint64_t before = std::numeric_limits<std::uint64_t>::max();
  std::optional<Email::State> state;
  std::uint32_t limit = 0;

  void fields(auto& field) {
    field("before", defaulted(before));
    field("state", state);
    field("limit", limit);
  }
};

struct TraceQuery {
  std::optional<std::uint64_t> number;
  Key from = 0;
  bool with_events = false;

  void fields(auto& field) {
    field("number", number);
    field("from", from);
    field("withEvents", defaulted(with_events));
  }
};

std::vector<IntakeResult> take_in(Turn& turn, Context& context,
                                  std::span<const std::string_view> requests, Source source) {
  if (context.input.is_name_an_address) source.own_address = context.input.name;
  // Before events are thrown away, the address is asked whether that is still its wish.
  const bool must_ask = turn.head.email().standing != Standing::kSubscribed ||
                        brings_transactional(turn, requests, source);
  if (must_ask && !has_asked_address(turn, context)) return {};
  std::vector<IntakeResult> results = ingest(turn, requests, source);
  if (!turn.store.ok()) return results;
  for (IntakeResult& result : results)
    result.reaches = !turn.head.email().address.empty() ||
                     (turn.head.has_several_destinations() && !result.lacks_address);
  if (is_over_bound(turn)) {
    // The events are acknowledged even if this fails. The next request then drops what is over.
    context.output.next =
        Task{.onward = message_of("drop", Nothing{}), .failure_event = "details-not-dropped"};
  } else {
    follow_intake(turn, context);
  }
  return results;
}

std::vector<IntakeResult> on_ingest(Turn& turn, Context& context, Batch<PlainText>& batch) {
  std::vector<std::string_view> requests;
  requests.reserve(batch.all.size());
  for (const PlainText& lines : batch.all) requests.push_back(lines.text);
  return take_in(turn, context, requests, {});
}

void on_deliver(Turn& turn, Context& context, PlainText& payload) {
  const std::string_view header_line = payload.text.substr(0, payload.text.find('\n'));
  DeliveryHeader header;
  if (!from_json(header_line, header) || header_line.size() == payload.text.size())
    return turn.store.fail({Fault::Code::kInvalid, "The delivery has no header"});
  const std::string_view lines = payload.text.substr(header_line.size() + 1);
  take_in(turn, context, {&lines, 1},
          {.offered_address = header.offered_address, .topic = header.topic});
}

void on_drop(Turn& turn, Context& context, Nothing& args) {
  drop_oldest(turn);
  if (is_over_bound(turn)) context.go_on(message_of("drop", args));
}

std::uint64_t on_cancel(Turn& turn, Context& context, CancelRequest& request) {
  // Those for later come first, so that none gets into a bucket that has been searched already.
  const bool is_for_later =
      turn.head.scheduled_count() > 0 && request.from < whole_space(kTimetableSpace).to;
  const CancelResult page =
      (is_for_later ? cancel_scheduled : cancel)(turn, request.selection, request.from);
  request.cancelled += page.cancelled;
  request.from = page.next.value_or(0);
  if (page.next) context.go_on(message_of("cancel", request));
  return request.cancelled;
}

// A wake-up would sweep too, but the reply is to show what is left.
AccountStatus status_once_swept(Turn& turn, Context& context) {
  if (has_sweeping_to_do(turn)) context.go_on(message_of("sweep", Nothing{}));
  return status_of(turn);
}

AccountStatus on_configure(Turn& turn, Context& context, SettingsChange& change) {
  const bool had_feed = turn.head.feed_count() > 0;
  change_settings(turn, change);
  if (had_feed && !change.destinations.empty()) announce_feed(context);
  return status_once_swept(turn, context);
}

AccountStatus on_sweep(Turn& turn, Context& context, Nothing& /*args*/) {
  if (turn.require_existing()) sweep(turn);
  return status_once_swept(turn, context);
}

// Returns how many events have been seen since the counter was `before`.
std::uint64_t seen_once_swept(Turn& turn, Context& context, std::uint64_t& before) {
  sweep(turn);
  if (has_sweeping_to_do(turn)) context.go_on(message_of("sweepSeen", before));
  return turn.head.email().counters.seen - std::min(before, turn.head.email().counters.seen);
}

std::uint64_t on_seen(Turn& turn, Context& context, SeenRequest& request) {
  std::uint64_t before = turn.head.email().counters.seen;
  mark_seen(turn, request);
  return seen_once_swept(turn, context, before);
}

// A wake-up sweeps out what was seen, before anything is sent.
std::uint64_t on_mark_feed(Turn& turn, Context& context, FeedMarks& marks) {
  turn.changes_nothing = !mark_feed(turn, marks);
  if (!turn.changes_nothing) announce_feed(context);
  return unseen_count(turn);
}

FeedListing on_feed(Turn& turn, Context& /*context*/, FeedQuery& query) {
  return read_feed(turn, query);
}

Hash64 on_feed_access(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  if (turn.require_existing() && turn.head.feed_count() == 0)
    turn.store.fail({Fault::Code::kConflict,
                     "The account has no feed: add a destination with the channel feed"});
  return turn.head.incarnation;
}

// Makes the account, if a default gives it a feed.
Hash64 on_open_feed(Turn& turn, Context& context, Nothing& args) {
  turn.changes_nothing = turn.exists;
  if (turn.exists || turn.head.feed_count() == 0) return on_feed_access(turn, context, args);
  turn.head.was_opened_for_feed = true;
  if (context.input.is_name_an_address) {
    turn.head.email().address = context.input.name;
    turn.head.address_is_own_id = true;
  }
  return turn.head.incarnation;
}

ScheduledPage on_scheduled(Turn& turn, Context& /*context*/, PendingQuery& query) {
  return list_scheduled(turn, query);
}

PendingPage on_pending(Turn& turn, Context& /*context*/, PendingQuery& query) {
  return list_pending(turn, query);
}

Draft on_draft(Turn& turn, Context& /*context*/, std::optional<std::string>& stream) {
  return draft_pending(turn, stream);
}

AccountStatus on_status(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.require_existing();
  return status_of(turn);
}

EventHistory on_look_up(Turn& turn, Context& context, LookupRequest& request) {
  std::optional<EventHistory> history = look_up_event(turn, request);
  if (!history) context.go_on(message_of("lookUp", request));
  return std::move(history).value_or(EventHistory{});
}

// Brings the account up to date with its address's wishes. An unknown account stays unknown.
void on_ask_address(Turn& turn, Context& context, Nothing& /*args*/) {
  turn.changes_nothing = turn.head.email().address.empty();
  if (!turn.head.email().address.empty()) has_asked_address(turn, context);
}

void on_resend(Turn& turn, Context& context, std::uint64_t& number) {
  // The address may have been suppressed when the email failed, and be so no longer.
  if (turn.head.email().address.empty() || has_asked_address(turn, context)) resend(turn, number);
}

void on_retry(Turn& turn, Context& context, std::uint64_t& number) {
  if (!hasten_retry(turn, number)) on_resend(turn, context, number);
}

std::vector<FailedDelivery> on_failures(Turn& turn, Context& /*context*/, FailureQuery& query) {
  return list_failures(turn, query);
}

bool on_is_sending(Turn& turn, Context& /*context*/, Nothing& /*args*/) { return is_sending(turn); }

std::uint64_t on_flush(Turn& turn, Context& /*context*/, Nothing& /*args*/) { return flush(turn); }

std::vector<RuleStatus> on_rules(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  return list_rules(turn);
}

Recipient on_recipient(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  return turn.recipient();
}

EmailPage on_emails(Turn& turn, Context& context, EmailQuery& query) {
  EmailPage page = list_emails(turn, query.before, query.state, query.limit);
  // The messages that a feed's item took in have left gaps in the numbers.
  if (page.emails.empty() && page.before && !query.state && turn.store.ok()) {
    query.before = *page.before;
    context.go_on(message_of("emails", query));
  }
  return page;
}

EventPage on_events(Turn& turn, Context& context, EventQuery& query) {
  EventPage page = list_events(turn, query);
  if (page.events.empty() && page.next && turn.store.ok()) {
    query.from = *page.next;
    context.go_on(message_of("events", query));
  }
  return page;
}

TracePage on_trace(Turn& turn, Context& /*context*/, TraceQuery& query) {
  return export_trace(turn, query.number, query.from, query.with_events);
}

void on_restored(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  report_trouble_again(turn);
}

void leave_index(Context& context) {
  announce_feed(context);
  context.output.next = reporting(context, std::nullopt);
  context.output.next->failure_event = {};  // The caller must know that it is still listed.
}

constexpr std::array kAccountOperations{
    operation<on_ingest>("ingest", Access::kWrite),
    operation<on_cancel>("cancel", Access::kWrite),
    operation<on_configure>("configure", Access::kWrite),
    operation<on_flush>("flush", Access::kWrite),
    operation<on_resend>("resend", Access::kWrite),
    operation<on_retry>("retry", Access::kWrite),
    operation<on_ask_address>("askAddress", Access::kWrite),
    operation<on_test>("test", Access::kWrite),
    operation<on_seen>("seen", Access::kWrite),
    operation<on_mark_feed>("markFeed", Access::kWrite),
    operation<on_account_silence>("silence", Access::kWrite),
    operation<on_end_account_silence>("endSilence", Access::kWrite),
    operation<on_account_silences>("silences", Access::kRead),
    operation<on_open_feed>("openFeed", Access::kWrite),
    operation<on_scheduled>("scheduled", Access::kRead),
    operation<on_learn>("learn", Access::kWrite),
    operation<on_forget_kind>("forgetKind", Access::kWrite),
    operation<on_kinds>("kinds", Access::kRead),
    operation<on_feed>("feed", Access::kRead),
    operation<on_feed_access>("feedAccess", Access::kRead),
    operation<on_pending>("pending", Access::kRead),
    operation<on_draft>("draft", Access::kRead),
    operation<on_status>("status", Access::kRead),
    operation<on_recipient>("recipient", Access::kRead),
    operation<read_facts<Turn>>("facts", Access::kRead),
    operation<on_rules>("rules", Access::kRead),
    operation<on_emails>("emails", Access::kRead),
    operation<on_events>("events", Access::kRead),
    operation<on_look_up>("lookUp", Access::kRead),
    operation<on_trace>("trace", Access::kRead),
    operation<on_failures>("failures", Access::kRead),
    operation<on_is_sending>("isSending", Access::kRead),
    operation<on_deliver>("deliver", Access::kInternal),
    operation<on_restored>("restored", Access::kInternal),
    operation<on_drop>("drop", Access::kInternal),
    operation<on_sweep>("sweep", Access::kInternal),
    operation<seen_once_swept>("sweepSeen", Access::kInternal),
    operation<hear_listed>("hearListed", Access::kInternal),
    operation<hear_hold>("hearHold", Access::kInternal),
    operation<resume>("resume", Access::kInternal),
    operation<on_wake>("wake", Access::kInternal),
    operation<hear_address>("hearAddress", Access::kInternal),
    operation<hear_pacer>("hearPacer", Access::kInternal),
    operation<read_on>("readOn", Access::kInternal),
    operation<on_renew>("renew", Access::kInternal),
    operation<on_settle>("settle", Access::kInternal),
    operation<on_settle_notice>("settleNotice", Access::kInternal),
    operation<on_sources_asked>("sourcesAsked", Access::kInternal),
    operation<on_tested>("tested", Access::kInternal),
};

}  // namespace

const ActorClass kAccountClass{Head::kClassName, kAccountOperations, take_turn<Turn>, leave_index};

}  // namespace sumbucket
