#include "actors/account/send/steps.h"

#include <algorithm>
#include <utility>

#include "actors/account/send/send.h"
#include "actors/account/send/telling.h"
#include "actors/account/timer/jobs.h"
#include "actors/address/address.h"
#include "actors/control/hold.h"
#include "base/text.h"

namespace sumbucket {
namespace {

constexpr std::string_view kOtherDestinations = "destination";  // As a channel of the host's.
constexpr Millis kSendTimeoutMs = 2 * kMinuteMs;
// Longer than a channel waits for an answer, and shorter than a client waits for this one.
constexpr Millis kTestTimeoutMs = 25 * kSecondMs;

Call asking_hold() { return {"control", "all", "hold", "null"}; }

Call asking_address(const Turn& turn, const std::string& address) {
  return {.actor_class = "address",
          .name = address,
          .operation = "read",
          .payload = to_json(AddressQuery{std::string(turn.account)}),
          .is_name_derived = true};
}

// The first step towards a permit.
Task asking(const Turn& turn, std::uint32_t slot, bool has_room) {
  const Destination& destination = turn.head.destinations[slot];
  const Channel channel = destination.channel();
  Sending send{turn.head.incarnation, slot, destination.address, "", has_room};
  if (!channel.is_feed)
    send.pacer = channel.uses_mailers ? std::string(kMailPacer) : "to-" + destination.endpoint.gate;
  Task task{.calls = {asking_hold()}, .onward = message_of("hearAddress", send)};
  if (channel.has_standing) task.calls.push_back(asking_address(turn, send.address));
  return task;
}

Ask ask_for(Turn& turn, std::uint32_t lane_index) {
  const Lane& lane = turn.head.lanes[lane_index];
  const Destination& destination = turn.head.destinations[lane.slot];
  Ask ask{.rank = lane.is_urgent() ? Ticket::Rank::kUrgent : destination.rank,
          .sends_per_second = destination.endpoint.sends_per_second};
  if (const OutboxEntry* entry = first_due_entry(turn, lane_index)) {
    ask.provider = pinned_provider(*entry);
    ask.declined_by = declining_provider(*entry);
    ask.gives_way = has_failed_alone(*entry) && !lane.is_urgent();
  }
  return ask;
}

void tell_pacer(Context& context, const Sending& send, std::optional<Outcome> outcome) {
  SendNews news{send.permit.number, std::move(outcome), send.permit.provider};
  context.start({.calls = {{"pacer", send.pacer, "settle", to_json(news)}},
                 .failure_event = "send-not-recorded"});
}

void give_back_permit(Context& context, const Sending& send) {
  if (send.permit.number) tell_pacer(context, send, std::nullopt);
}

// Takes the send up again after a call. False if its account has been erased meanwhile.
bool take_up(Turn& turn, Context& context, const Sending& send) {
  turn.changes_nothing =
      send.incarnation != turn.head.incarnation || send.slot >= turn.head.destinations.size();
  if (turn.changes_nothing) {
    give_back_permit(context, send);
    return false;
  }
  turn.head.destinations[send.slot].waits.end(Reason::kSending);
  turn.send_room += send.has_room ? 1 : 0;
  turn.urgent_room += send.has_room ? 1 : 0;
  return true;
}

// The hold, the address or the pacer could not be asked.
void put_off(Turn& turn, const Sending& send, const Failure& failure) {
  if (send.has_room) return;  // It began on arrival, and a wake-up will ask again.
  // A failed wake-up is made again, but that would delay any other destinations.
  if (!turn.head.has_several_destinations())
    return turn.store.fail({Fault::Code::kOverloaded, failure.message});
  turn.note_error(failure.message, send.slot);
  turn.head.destinations[send.slot].waits.set(
      {turn.now_ms + kPutOffMs, Reason::kPutOff, turn.now_ms});
}

void ask_to_render(Context& context, Draft& draft) {
  context.renders.push_back(
      {draft.number, draft.channel.empty() ? kEmailName : kOtherDestinations, {to_json(draft)}});
}

Deliver delivery_of(const Turn& turn, Context& context, const Sending& send,
                    std::string_view frozen) {
  const Blob blob = context.frame.add(frozen);
  const Endpoint& endpoint = turn.head.destinations[send.slot].endpoint;
  if (turn.channel(send.slot).uses_mailers)
    return {kEmailName, blob, send.attempt, turn.deployment.provider(send.permit.provider).name};
  return {kOtherDestinations, blob, send.attempt, endpoint.channel, endpoint.target};
}

Task delivering(const Turn& turn, Context& context, Sending& send, std::string_view frozen) {
  const std::string payload = to_json(send);
  // One late renewal must not lose the lease, and replicas' clocks may differ by a fifth of it.
  return {.deliver = delivery_of(turn, context, send, frozen),
          .onward = Message{"settle", payload},
          .timeout_ms = kSendTimeoutMs,
          .renewal = Renewal{{"renew", payload}, turn.lease_ms / 3, turn.lease_ms * 4 / 5},
          .is_send = turn.channel(send.slot).uses_mailers,
          .failure_event = "send-not-recorded"};
}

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

// The hold, the address and the pacer have answered.
void go_ahead(Turn& turn, Context& context, Sending& send) {
  if (turn.head.waits.until_ms(Reason::kHold) <= turn.now_ms) turn.head.waits.end(Reason::kHold);
  Progress progress = use_permit(turn, send, renderings_of(context));
  for (Draft& draft : progress.drafts) ask_to_render(context, draft);
  if (!progress.drafts.empty() || !turn.store.ok()) return;
  for (const Leased& leased : progress.leased) {
    send.number = leased.number;
    send.attempt = leased.attempt;
    const bool has_room = std::exchange(send.has_room, false);
    Task task = delivering(turn, context, send, leased.frozen);
    has_room ? context.go_on(std::move(task)) : context.start(std::move(task));
  }
  if (progress.is_reading && turn.is_paced(send.slot)) {
    // One permit lasts for all the turns that it takes to read a large recap.
    context.go_on(Task{.calls = {asking_hold()}, .onward = message_of("readOn", send)});
  } else if (progress.leased.empty()) {
    give_back_permit(context, send);
  }
  run_timers(turn, context);
}

void report_held(Turn& turn, Context& context) {
  Task task = reporting(context, make_report(turn));
  task.onward = message_of("hearListed", Nothing{});
  context.start(std::move(task));
}

// The index may not know that the account is held, so a release might not wake it.
void look_again_soon(Turn& turn) {
  const Millis soon_ms = turn.now_ms + 30 * kSecondMs;
  turn.changes_nothing = turn.head.waits.until_ms(Reason::kHold) <= soon_ms;
  if (!turn.changes_nothing) turn.head.waits.set({soon_ms, Reason::kHold, turn.now_ms});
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

void on_wake(Turn& turn, Context& context, Nothing& /*args*/) {
  // An import wakes every account, and the imported index may not list this one as held.
  if (turn.head.waits.until_ms(Reason::kHold) > turn.now_ms) report_held(turn, context);
  if (const std::optional<NextSend> next = due_send(turn)) {
    turn.changes_nothing = true;
    return context.go_on(asking(turn, turn.head.lanes[next->lane].slot, false));
  }
  withhold_pending(turn);
  if (turn.store.ok()) run_timers(turn, context);
}

void follow_intake(Turn& turn, Context& context) {
  close_due_buckets(turn);
  const std::optional<NextSend> next = due_send(turn);
  if (!next || (context.input.is_behind && !turn.head.lanes[next->lane].is_urgent())) {
    if (may_report_now(turn) && pending_events(turn.head) > 0) send_report(turn, context);
  } else if (expects_to_stay_small(turn.head)) {
    const std::uint32_t slot = turn.head.lanes[next->lane].slot;
    // Keeps a wake-up from starting the same send. It ends by itself if this host dies.
    turn.head.destinations[slot].waits.set(
        {turn.now_ms + turn.lease_ms, Reason::kSending, turn.now_ms});
    const bool takes_room = turn.channel(slot).uses_mailers;
    Task task = asking(turn, slot, takes_room);
    task.is_send = takes_room;
    task.failure_event = "send-not-recorded";
    context.start(std::move(task));
  }
}

void hear_address(Turn& turn, Context& context, Sending& send) {
  if (!take_up(turn, context, send)) return;
  const auto [hold, failure] = context.answer_to<Hold>(0);
  if (failure) return put_off(turn, send, *failure);
  if (hold.is_on()) {
    turn.head.waits.set({hold.next_look_ms(turn.now_ms), Reason::kHold, turn.now_ms});
    return report_held(turn, context);
  }
  if (turn.channel(send.slot).has_standing) {
    const auto [status, fault] = context.answer_to<AddressStatus>(1);
    if (fault) return put_off(turn, send, *fault);
    if (status.standing != Standing::kSubscribed)
      accept_standing(turn, send.slot, send.address, status.standing);
  }
  const std::optional<NextSend> next =
      turn.is_paced(send.slot) ? due_send(turn, reader_bit(send.slot)) : std::nullopt;
  if (!next) return go_ahead(turn, context, send);
  turn.changes_nothing = true;
  context.go_on(Task{.calls = {{"pacer", send.pacer, "ask", to_json(ask_for(turn, next->lane))}},
                     .onward = message_of("hearPacer", send)});
}

void hear_pacer(Turn& turn, Context& context, Sending& send) {
  const auto [permit, failure] = context.answer<Permit>();
  send.permit = permit;
  if (!take_up(turn, context, send)) return;
  failure ? put_off(turn, send, *failure) : go_ahead(turn, context, send);
}

void read_on(Turn& turn, Context& context, Sending& send) {
  if (!take_up(turn, context, send)) return;
  const auto [hold, failure] = context.answer<Hold>();
  if (!failure && !hold.is_on()) return go_ahead(turn, context, send);
  turn.changes_nothing = true;  // The next wake-up asks afresh.
  give_back_permit(context, send);
}

void on_renew(Turn& turn, Context& /*context*/, Sending& send) {
  if (send.incarnation == turn.head.incarnation) renew_lease(turn, send.number, send.attempt);
}

void on_settle(Turn& turn, Context& context, Sending& send) {
  auto [outcome, failure] = context.answer<Outcome>();
  if (failure)
    outcome = {.result = Outcome::Result::kRetry, .text = failure->message, .may_have_sent = true};
  outcome.number = send.number;
  const OutboxEntry* entry = find_entry(turn.head.outbox, send.number);
  const bool is_for_feed = entry != nullptr && turn.head.destination_of(*entry).channel().is_feed;
  if (is_for_feed) announce_feed(context);
  outcome.attempt = send.attempt;
  // A provider that turns down the deployment's own sender is of no use to the deployment.
  if (outcome.owner == Outcome::Owner::kSender && turn.tenant().sender_stamp == 0)
    outcome.owner = Outcome::Owner::kProvider;
  if (std::optional<Report> report = finish_attempt(turn, send.incarnation, outcome))
    context.start(reporting(context, std::move(report)));
  if (outcome.result != Outcome::Result::kSent) leave_out(outcome.text, turn.head.email().address);
  // Without a permit to take back, the pacer hears only of trouble, of its end, and of bad setup.
  if (!send.pacer.empty() &&
      (send.permit.number || send.attempt > 1 || is_providers_trouble(outcome) ||
       outcome.result == Outcome::Result::kNeedsSetup))
    tell_pacer(context, send, std::move(outcome));
}

void hear_listed(Turn& turn, Context& context, Nothing& /*args*/) {
  if (context.answer<Nothing>().fault) return look_again_soon(turn);
  turn.changes_nothing = true;
  context.go_on(Task{.calls = {asking_hold()}, .onward = message_of("hearHold", Nothing{})});
}

void hear_hold(Turn& turn, Context& context, Nothing& args) {
  const auto [hold, failure] = context.answer<Hold>();
  if (failure) return look_again_soon(turn);
  turn.changes_nothing = true;
  if (!hold.is_on()) resume(turn, context, args);
}

void resume(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.changes_nothing = !turn.head.waits.end(Reason::kHold);
}

bool has_asked_address(Turn& turn, Context& context) {
  const std::string& address = turn.head.email().address;
  if (context.input.results.empty()) {
    turn.changes_nothing = true;
    context.go_on(Task{.calls = {asking_address(turn, address)},
                       .onward = Message{context.input.operation, std::nullopt, address}});
    return false;
  }
  const auto [status, fault] = context.answer<AddressStatus>();
  if (fault) {
    turn.store.fail({Fault::Code::kOverloaded, fault->message});
  } else {
    accept_standing(turn, kEmailSlot, context.input.note, status.standing);
  }
  return turn.store.ok();
}

Outcome on_test(Turn& turn, Context& context, std::string& name) {
  const std::optional<std::uint32_t> slot =
      turn.require_existing() && !name.empty() ? turn.head.slot_named(name) : std::nullopt;
  if (!slot) {
    turn.store.fail({Fault::Code::kNotFound, "No such destination"});
    return {};
  }
  const Destination& destination = turn.head.destinations[*slot];
  if (destination.channel().is_feed) {
    turn.store.fail({Fault::Code::kConflict, "A feed takes no test message: preview one instead"});
    return {};
  }
  if (destination.channel().has_standing && destination.is_reachable() &&
      !has_asked_address(turn, context))
    return {};
  if (!destination.is_reachable()) {
    turn.store.fail({Fault::Code::kConflict, destination.why_unreachable()});
  } else if (destination.standing != Standing::kSubscribed) {
    turn.store.fail(
        {Fault::Code::kConflict, "The address is " + std::string(name_of(destination.standing))});
  } else if (context.input.renderings.empty()) {
    Draft draft =
        draft_of(turn, *slot, 0,
                 {.stream = std::string(kDefaultStream),
                  .count = 1,
                  .oldest_ms = turn.now_ms,
                  .newest_ms = turn.now_ms,
                  .destination = destination.name},
                 {.first = {{turn.now_ms,
                             R"({"title":"This is a test. Notifications will arrive here."})"}}});
    ask_to_render(context, draft);
  } else if (const Rendered& rendered = context.input.renderings.front(); rendered.frozen) {
    context.go_on(Task{.deliver = delivery_of(turn, context, {.slot = *slot, .attempt = 1},
                                              context.blob(*rendered.frozen)),
                       .onward = message_of("tested", Nothing{}),
                       .timeout_ms = kTestTimeoutMs});
  } else {
    return {.result = Outcome::Result::kRefused, .text = rendered.error};
  }
  return {};
}

Outcome on_tested(Turn& turn, Context& context, Nothing& /*args*/) {
  turn.changes_nothing = true;
  const auto [outcome, failure] = context.answer<Outcome>();
  if (!failure) return outcome;
  return {.result = Outcome::Result::kRetry,
          .text = "No answer to the test message: " + failure->message};
}

}  // namespace sumbucket
