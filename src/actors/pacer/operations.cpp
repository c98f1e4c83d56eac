// The operations of the pacer.
#include "actors/engine.h"
#include "actors/index/index.h"
#include "actors/pacer/pacer.h"

namespace sumbucket {
namespace {

// About what one actor can answer.
constexpr double kFastestSendsPerSecond = 500;

struct PacerStatus {
  bool is_chosen = false;
  std::uint32_t in_flight = 0;
  std::uint32_t in_flight_limit = 0;
  std::optional<double> latency_ms;
  Millis paused_until_ms = kNever;
  Millis queued_until_ms = kNever;
  std::optional<Trouble> trouble;

  void fields(auto& field) {
    field("isChosen", is_chosen);
    field("inFlight", in_flight);
    field("inFlightLimit", in_flight_limit);
    field("latencyMs", latency_ms);
    field("pausedUntilMs", nullable(paused_until_ms));
    field("queuedUntilMs", nullable(queued_until_ms));
    field("trouble", trouble);
  }
};

double rate_of(const PacerTurn& turn, const Context& context, std::uint32_t provider,
               double asked) {
  const double rate =
      turn.is_for_mail ? context.deployment.provider(provider).sends_per_second : asked;
  return rate > 0 ? rate : kFastestSendsPerSecond;
}

bool is_well(PacerTurn& turn) {
  return !turn.head.trouble && std::ranges::none_of(turn.head.fallbacks, [](const Throttle& each) {
    return each.trouble.has_value();
  });
}

std::vector<Permit> on_ask(PacerTurn& turn, Context& context, Batch<Ask>& asks) {
  // In a rolling deployment, an account may still have the settings from before.
  if (turn.is_for_mail && !context.deployment.is_paced())
    return std::vector<Permit>(asks.all.size());
  std::vector<Permit> permits;
  permits.reserve(asks.all.size());
  for (const Ask& ask : asks.all) {
    const std::uint32_t provider = provider_for(turn, ask);
    const double rate = rate_of(turn, context, provider, ask.sends_per_second);
    const std::optional<Ticket> ticket =
        ask.gives_way ? give_way(turn, rate, provider) : std::nullopt;
    permits.push_back(
        ticket ? Permit{.ticket = ticket}
               : permit_send(turn, std::min(ask.rank, Ticket::Rank::kUrgent), rate, provider));
  }
  turn.is_routine =
      std::ranges::none_of(permits, [](const Permit& permit) { return permit.ticket.has_value(); });
  return permits;
}

void on_settle(PacerTurn& turn, Context& /*context*/, Batch<SendNews>& batch) {
  const bool was_well = is_well(turn);
  const Millis watched_until_ms = turn.head.watch_until_ms;
  for (const auto& [permit, outcome, provider] : batch.all) {
    if (permit) return_permit(turn, *permit, provider);
    if (outcome) learn_from(turn, *outcome, provider);
  }
  turn.is_routine = was_well && is_well(turn) && turn.head.watch_until_ms == watched_until_ms;
}

// For each provider.
std::vector<PacerStatus> on_status(PacerTurn& turn, Context& context, Nothing& /*args*/) {
  const auto if_ahead = [&](Millis at_ms) { return at_ms > turn.now_ms ? at_ms : kNever; };
  std::vector<PacerStatus> statuses;
  for (std::uint32_t provider = 0; provider < turn.provider_count(); ++provider) {
    const Throttle& throttle = turn.throttle(provider);
    statuses.push_back({provider == choose_provider(turn), in_flight_count(throttle, turn.now_ms),
                        in_flight_limit(throttle, rate_of(turn, context, provider, 0)),
                        throttle.latency_ms, if_ahead(throttle.paused_until_ms),
                        if_ahead(queue_end_ms(throttle)), throttle.trouble});
  }
  return statuses;
}

void on_wake(PacerTurn& turn, Context& context, Nothing& /*args*/) {
  if (!notice_new_settings(turn)) return;
  Task task{.failure_event = "mail-not-released"};
  for (const char shard : kShardNames)
    task.calls.push_back({"index", std::string(1, shard), "wakeRetrying", "null"});
  context.start(std::move(task));
}

constexpr std::array kPacerOperations{
    operation<on_status>("status", Access::kRead),
    operation<on_ask>("ask", Access::kInternal),
    operation<on_settle>("settle", Access::kInternal),
    operation<on_wake>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kPacerClass{PacerHead::kClassName, kPacerOperations, take_turn<PacerTurn>};

}  // namespace sumbucket
