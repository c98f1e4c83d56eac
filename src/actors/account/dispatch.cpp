#include "actors/account/dispatch.h"

#include "actors/account/early.h"
#include "actors/account/holding.h"
#include "actors/account/release.h"
#include "actors/account/reporting.h"
#include "actors/account/sending.h"
#include "actors/account/wake.h"
#include "actors/address/address.h"
#include "actors/turn/notifying.h"
#include "base/text.h"

namespace sumbucket {
namespace {

constexpr std::string_view kOtherDestinations = "destination";  // As a channel of the host's.

std::vector<Rendering> renderings_of(const Context& context) {
  std::vector<Rendering> renderings;
  renderings.reserve(context.input.renderings.size());
  for (const Rendered& given : context.input.renderings) {
    renderings.push_back({given.number,
                          std::string(given.frozen ? context.blob(*given.frozen) : ""), given.error,
                          given.warning});
  }
  return renderings;
}

Task delivering(const Turn& turn, Context& context, std::uint32_t slot, Attempt attempt,
                std::string_view frozen) {
  Deliver deliver = delivery_of(turn, context, slot, attempt.provider, frozen);
  deliver.attempt = attempt.count;
  return {
      .deliver = std::move(deliver),
      .onward = message_of("settle", attempt),
      .timeout_ms = kSendTimeoutMs,
      .renewal = Renewal{message_of("renew", attempt), turn.lease_ms / 3, turn.lease_ms * 4 / 5},
      .is_send = slot == 0,
      .failure_event = "send-not-recorded"};
}

void tell_pacer(Context& context, const std::string& pacer, SendNews news) {
  context.start(
      {.calls = {{"pacer", pacer, "settle", to_json(news)}}, .failure_event = "send-not-recorded"});
}

void ask_pacer(Turn& turn, Context& context, Clearing& clearing) {
  turn.changes_nothing = true;
  context.go_on(Task{.calls = {{"pacer", clearing.pacer, "ask", to_json(clearing.ask)}},
                     .onward = message_of("hearPacer", clearing)});
}

void finish_wake(Turn& turn, Context& context, Clearing clearing, bool was_asked) {
  const Grant& grant = clearing.grant;
  std::optional<Clearance> clearance;
  if (was_asked) clearance = {clearing.verdict, grant.ticket, clearing.slot, grant.provider};
  if (was_asked && turn.head.held_until_ms <= turn.now_ms) turn.head.held_until_ms = 0;
  WakeResult result = wake(turn, clearance, renderings_of(context));
  ask_to_render(context, result.drafts);
  for (const Claim& claim : result.claims) {
    const Attempt attempt{turn.head.incarnation, claim.number,   claim.attempt,
                          grant.permit,          clearing.pacer, grant.provider};
    context.start(delivering(turn, context, claim.slot, attempt, claim.frozen));
  }
  if (result.report) context.start(reporting(context, std::move(result.report)));
  send_notice(turn.head.notices, context, kDeliveryNotices, "settleNotice");
  if (result.is_reading && was_asked && turn.is_paced(clearing.slot)) {
    // One permit lasts for all the turns that it takes to read a large recap.
    context.go_on(Task{.calls = {asking_hold()}, .onward = message_of("claim", clearing)});
  } else if (grant.permit && result.claims.empty()) {
    tell_pacer(context, clearing.pacer, {grant.permit, std::nullopt, grant.provider});
  }
}

// `was_answered` is false if the address or the pacer could not be reached.
void finish_early(Turn& turn, Context& context, Clearing& clearing, bool was_answered) {
  Attempt attempt = *clearing.early;
  attempt.permit = clearing.grant.permit;
  attempt.provider = clearing.grant.provider;
  OutboxEntry* entry = attempt.incarnation == turn.head.incarnation
                           ? find_entry(turn.head.outbox, attempt.number)
                           : nullptr;
  const bool is_ours = entry != nullptr && entry->leased && entry->attempts == attempt.count;
  const bool is_cleared =
      was_answered && !clearing.grant.ticket && clearing.verdict.standing == Standing::kSubscribed;
  if (is_ours && is_cleared && clearing.verdict.address == turn.head.address &&
      may_still_go(turn, *entry)) {
    const std::optional<Email> email = turn.store.expect<Email>(email_key(attempt.number));
    if (email) context.go_on(delivering(turn, context, 0, attempt, email->frozen));
    turn.changes_nothing = entry->due_ms >= turn.now_ms + turn.lease_ms - turn.lease_ms / 15 &&
                           entry->provider == attempt.provider;
    entry->provider = attempt.provider;
    renew_lease(turn, attempt.number, attempt.count);
    return;
  }
  if (attempt.permit)
    tell_pacer(context, attempt.pacer, {attempt.permit, std::nullopt, attempt.provider});
  turn.changes_nothing = !is_ours;
  if (!is_ours) return;
  take_back(turn, *entry, clearing.grant.ticket);
  if (was_answered) accept_verdict(turn, clearing.verdict);
}

void conclude(Turn& turn, Context& context, Clearing& clearing,
              const std::optional<Failure>& failure) {
  if (clearing.early) return finish_early(turn, context, clearing, !failure);
  if (!failure) return finish_wake(turn, context, clearing, true);
  if (!turn.head.has_others() || clearing.slot >= turn.head.slot_count())
    return turn.store.fail({Fault::Code::kOverloaded, failure->message});
  // The wake-up must not fail, as that would hold up the other destinations.
  turn.note_error(failure->message, clearing.slot);
  turn.head.destination(clearing.slot).put_off_until_ms = turn.now_ms + kPutOffMs;
}

// The hold's is the first call, and for email the address's is the second.
Task asking_leave(const Context& context, Clearing& clearing) {
  Message onward = message_of("hearAddress", clearing);
  Task task = clearing.slot == 0 ? asking_address(context, clearing.verdict.address, onward)
                                 : Task{.onward = onward};
  task.calls.insert(task.calls.begin(), asking_hold());
  return task;
}

// The pacer keeps a provider's last error for all to see, and no erasure reaches it.
void leave_out(std::string& text, const std::string& address) {
  constexpr std::string_view kStandIn = "recipient";
  for (std::ptrdiff_t from = 0;;) {
    const auto found = std::ranges::search(std::ranges::subrange(text.begin() + from, text.end()),
                                           address, {}, to_lower, to_lower);
    if (found.empty()) return;
    from = found.begin() - text.begin() + std::ssize(kStandIn);
    text.replace(found.begin(), found.end(), kStandIn);
  }
}

}  // namespace

void ask_to_render(Context& context, std::vector<Draft>& drafts) {
  for (Draft& draft : drafts)
    context.renders.push_back(
        {draft.number, draft.channel.empty() ? kEmailName : kOtherDestinations, {to_json(draft)}});
}

Deliver delivery_of(const Turn& turn, Context& context, std::uint32_t slot, std::uint32_t provider,
                    std::string_view frozen) {
  const Blob blob = context.frame.add(frozen);
  if (slot == 0) return {kEmailName, blob, 1, turn.deployment.provider(provider).name};
  const Endpoint& endpoint = turn.head.destination(slot).endpoint;
  return {kOtherDestinations, blob, 1, endpoint.channel, endpoint.target};
}

Task asking_address(const Context& context, const std::string& address, Message onward) {
  return {.calls = {{.actor_class = "address",
                     .name = address,
                     .operation = "read",
                     .payload = to_json(AddressQuery{context.input.name}),
                     .is_name_derived = true}},
          .onward = std::move(onward)};
}

std::optional<Verdict> verdict_from(Turn& turn, const Context& context,
                                    const std::string& address) {
  const auto answer = context.answer<AddressStatus>();
  if (!answer.fault) return Verdict{address, answer.value.standing};
  turn.store.fail({Fault::Code::kOverloaded, answer.fault->message});
  return std::nullopt;
}

void announce_feed(Context& context) {
  context.start({.deliver = Deliver{"feed-changed", context.frame.add("")},
                 .failure_event = "feed-not-announced"});
}

Task reporting(const Context& context, std::optional<Report> report) {
  const std::string& account = context.input.name;
  // In order, so that an older report does not overwrite a newer, or list an erased account.
  return {.calls = {{.actor_class = "index",
                     .name = account,
                     .operation = "report",
                     .payload = to_json(AccountNews{account, std::move(report)}),
                     .is_name_derived = true,
                     .is_ordered = true}},
          .failure_event = "index-not-updated"};
}

void follow_intake(Turn& turn, Context& context) {
  close_due_buckets(turn);
  const std::optional<SendRequest> request = send_request(turn);
  if (request && (!context.input.is_behind || request->ask.rank == Ticket::Rank::kUrgent)) {
    if (expects_to_stay_small(turn.head) && !turn.head.has_others())
      context.output.sequel = message_of("sendEarly", Nothing{});
  } else if (may_report_now(turn) && pending_events(turn.head) > 0) {
    context.start(reporting(context, make_report(turn)));
  }
}

void on_wake(Turn& turn, Context& context, Nothing& /*args*/) {
  const std::optional<SendRequest> request = send_request(turn);
  // An import wakes every account, and its copy of the index may be older than this one's hold.
  if (turn.head.held_until_ms > turn.now_ms) report_held(turn, context);
  if (!request) return finish_wake(turn, context, {}, false);
  Clearing clearing{{request->address}, request->ask, request->slot};
  const Destination& destination = turn.head.destination(request->slot);
  if (request->slot > 0)
    clearing.pacer = destination.is_feed() ? "" : "to-" + destination.endpoint.gate;
  turn.changes_nothing = true;
  context.go_on(asking_leave(context, clearing));
}

void send_early(Turn& turn, Context& context, Nothing& /*args*/) {
  const std::optional<SendRequest> request = send_request(turn, 0);
  ClaimResult result = request ? claim_early(turn, renderings_of(context)) : ClaimResult{};
  ask_to_render(context, result.drafts);
  turn.changes_nothing = result.claims.empty();
  if (!request || result.claims.empty()) return;
  const Claim& claim = result.claims.front();
  Clearing clearing{.verdict = {request->address},
                    .ask = request->ask,
                    .early = Attempt{turn.head.incarnation, claim.number, claim.attempt}};
  Task task = asking_leave(context, clearing);
  task.is_send = true;
  task.failure_event = "send-not-recorded";
  context.start(std::move(task));
}

void hear_address(Turn& turn, Context& context, Clearing& clearing) {
  const auto [hold, failure] = context.answer_to<Hold>(0);
  if (failure) return conclude(turn, context, clearing, failure);
  if (hold.is_on()) {
    if (clearing.early) finish_early(turn, context, clearing, false);
    return wait_for_release(turn, context, hold);
  }
  if (clearing.slot > 0) {
    return clearing.pacer.empty() ? finish_wake(turn, context, clearing, true)
                                  : ask_pacer(turn, context, clearing);
  }
  const auto answer = context.answer_to<AddressStatus>(1);
  clearing.verdict.standing = answer.value.standing;
  if (answer.fault || answer.value.standing != Standing::kSubscribed || !turn.deployment.is_paced())
    return conclude(turn, context, clearing, answer.fault);
  ask_pacer(turn, context, clearing);
}

void hear_pacer(Turn& turn, Context& context, Clearing& clearing) {
  const auto answer = context.answer<Grant>();
  clearing.grant = answer.value;
  conclude(turn, context, clearing, answer.fault);
}

void claim_cleared(Turn& turn, Context& context, Clearing& clearing) {
  const auto [hold, failure] = context.answer<Hold>();
  if (!failure && !hold.is_on()) return finish_wake(turn, context, clearing, true);
  // The next wake-up asks afresh.
  turn.changes_nothing = true;
  const Grant& grant = clearing.grant;
  if (grant.permit)
    tell_pacer(context, clearing.pacer, {grant.permit, std::nullopt, grant.provider});
}

void renew_attempt(Turn& turn, Context& /*context*/, Attempt& attempt) {
  if (attempt.incarnation == turn.head.incarnation)
    renew_lease(turn, attempt.number, attempt.count);
}

void settle_delivery_notice(Turn& turn, Context& context, std::string& id) {
  settle_notice(turn.head.notices, context, id);
}

void settle_attempt(Turn& turn, Context& context, Attempt& attempt) {
  auto [outcome, failure] = context.answer<Outcome>();
  if (failure)
    outcome = {.result = Outcome::Result::kRetry, .text = failure->message, .may_have_sent = true};
  outcome.number = attempt.number;
  const OutboxEntry* entry = find_entry(turn.head.outbox, attempt.number);
  const bool is_for_feed = entry != nullptr && turn.head.destination_of(entry->lane).is_feed();
  if (is_for_feed) announce_feed(context);
  outcome.attempt = attempt.count;
  // A provider that turns down the deployment's own sender is of no use to the deployment.
  if (outcome.owner == Outcome::Owner::kSender && turn.tenant().sender_stamp == 0)
    outcome.owner = Outcome::Owner::kProvider;
  if (std::optional<Report> report = finish_attempt(turn, attempt.incarnation, outcome))
    context.start(reporting(context, std::move(report)));
  if (outcome.result != Outcome::Result::kSent) leave_out(outcome.text, turn.head.address);
  // Without a permit to take back, the pacer hears only of trouble, of its end, and of held mail.
  if (!attempt.pacer.empty() &&
      (attempt.permit || attempt.count > 1 || is_providers_trouble(outcome) ||
       outcome.result == Outcome::Result::kNeedsSetup))
    tell_pacer(context, attempt.pacer, {attempt.permit, std::move(outcome), attempt.provider});
}

}  // namespace sumbucket
