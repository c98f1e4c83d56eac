#include "actors/pacer/pacer.h"

#include <algorithm>
#include <cmath>

#include "delivery/retry.h"

namespace sumbucket {
namespace {

using Rank = Ticket::Rank;

// A send may go this much before its time, so that a late alarm does not cost the next its turn.
constexpr double kSlackMs = 100;
constexpr double kAssumedLatencyMs = 1000;
constexpr double kLatencyWeight = 0.2;
// A longer Retry-After delays only its own email; the others try again, as a quota may have been
// raised.
constexpr Millis kLongestPauseMs = kHourMs;
// A shorter pause is part of keeping pace. A longer one is a quota.
constexpr Millis kPauseWorthAMoveMs = 30 * kSecondMs;
// The permits that do come back measure the latency, and show when the provider stalls.
constexpr std::uint32_t kWatchOneIn = 16;
// A crash that loses a routine turn lets one email go up to this much early.
constexpr Millis kMostForgottenMs = 2 * kSecondMs;
constexpr Millis kSaveEveryMs = kMinuteMs;
// A Worker is not told of its own deployment, so while mail needs setup the pacer looks for one.
constexpr Millis kWatchEveryMs = 10 * kSecondMs;

double& queue_end_of(Throttle& throttle, Rank rank) {
  return throttle.queue_ends_ms[static_cast<std::size_t>(rank) - 1];
}

// Until when sends are promised to tickets that outrank this one.
double promised_until_ms(const Throttle& throttle, Rank rank) {
  double until_ms = 0;
  for (auto index = static_cast<std::size_t>(rank); index < throttle.queue_ends_ms.size(); ++index)
    until_ms = std::max(until_ms, throttle.queue_ends_ms[index]);
  return until_ms;
}

bool has_new_settings(const PacerTurn& turn) {
  return turn.head.failed_stamp && turn.head.failed_stamp != turn.mailer_stamp;
}

// If the clock stepped back, so does the schedule.
void note_use(PacerTurn& turn, Throttle& throttle) {
  const Millis step_back_ms = std::max<Millis>(throttle.used_ms - turn.now_ms, 0);
  throttle.used_ms = turn.now_ms;
  throttle.next_send_ms -= static_cast<double>(step_back_ms);
  throttle.paused_until_ms -= step_back_ms;
  throttle.avoided_until_ms -= step_back_ms;
  for (double& end_ms : throttle.queue_ends_ms) end_ms -= static_cast<double>(step_back_ms);
  turn.head.yielding_end_ms -= static_cast<double>(step_back_ms);
  for (InFlight& permit : throttle.in_flight) permit.until_ms -= step_back_ms;
  std::erase_if(throttle.in_flight,
                [&](const InFlight& old) { return old.until_ms <= turn.now_ms; });
}

// From seconds to about two minutes. Sends that failed together count as one outage.
void avoid(Throttle& throttle, Millis now_ms) {
  constexpr std::uint32_t kFirstStep = 4;
  constexpr std::uint32_t kLastStep = 8;
  constexpr Millis kTogetherMs = 4 * kSecondMs;
  if (!throttle.trouble || now_ms - throttle.trouble->at_ms >= kTogetherMs)
    ++throttle.outages_in_a_row;
  throttle.avoided_until_ms =
      now_ms + back_off_ms(std::min(kFirstStep + throttle.outages_in_a_row, kLastStep), 0);
}

// Until when a send of this rank must wait. None if it may go now.
std::optional<double> busy_until_ms(const Throttle& throttle, Rank rank, double sends_per_second,
                                    Millis at_ms) {
  const auto now_ms = static_cast<double>(at_ms);
  const double turn_ms = std::max(throttle.next_send_ms, promised_until_ms(throttle, rank));
  const bool has_room = throttle.in_flight.size() < in_flight_limit(throttle, sends_per_second);
  if (has_room && at_ms >= throttle.paused_until_ms && now_ms >= turn_ms - kSlackMs)
    return std::nullopt;
  return std::max({turn_ms, static_cast<double>(throttle.paused_until_ms),
                   has_room ? now_ms : now_ms + 1000 / sends_per_second});
}

// Puts a ticket at the end of a queue.
Ticket join(double& end_ms, Rank rank, double busy_ms, double sends_per_second, Millis now_ms) {
  const double at_ms = std::max(busy_ms, end_ms);
  end_ms = at_ms + 1000 / sends_per_second;
  return {rank, to_whole<Millis>(std::ceil(at_ms)), now_ms};
}

}  // namespace

std::uint32_t choose_provider(PacerTurn& turn) {
  const auto rested_since_ms = [&](std::uint32_t provider) {
    const Throttle& throttle = turn.throttle(provider);
    return std::max(throttle.paused_until_ms, throttle.trouble ? throttle.trouble->at_ms : 0);
  };
  std::uint32_t best = 0;
  for (std::uint32_t provider = 0; provider < turn.provider_count(); ++provider) {
    if (turn.throttle(provider).avoided_until_ms <= turn.now_ms) return provider;
    if (rested_since_ms(provider) < rested_since_ms(best)) best = provider;
  }
  return best;
}

std::uint32_t provider_for(PacerTurn& turn, const Ask& ask) {
  const std::uint32_t count = turn.provider_count();
  if (ask.provider && *ask.provider < count) return *ask.provider;
  for (std::uint32_t step = 1; ask.declined_by && step <= count; ++step) {
    const std::uint32_t provider = (*ask.declined_by + step) % count;
    if (turn.throttle(provider).avoided_until_ms <= turn.now_ms) return provider;
  }
  return choose_provider(turn);
}

std::uint32_t in_flight_limit(const Throttle& throttle, double sends_per_second) {
  const double under_way =
      sends_per_second * throttle.latency_ms.value_or(kAssumedLatencyMs) / 1000;
  return to_whole<std::uint32_t>(std::min<double>(std::ceil(2 * under_way) + 1, kMostInFlight));
}

std::uint32_t in_flight_count(const Throttle& throttle, Millis now_ms) {
  const auto is_out = [&](const InFlight& permit) { return permit.until_ms > now_ms; };
  return static_cast<std::uint32_t>(std::ranges::count_if(throttle.in_flight, is_out));
}

Millis queue_end_ms(const Throttle& throttle) {
  return to_whole<Millis>(promised_until_ms(throttle, Rank::kNew));
}

std::variant<InFlight, Ticket> ask_to_send(PacerTurn& turn, Rank rank, double sends_per_second,
                                           std::uint32_t provider) {
  Throttle& throttle = turn.throttle(provider);
  note_use(turn, throttle);
  const std::optional<double> busy_ms =
      busy_until_ms(throttle, rank, sends_per_second, turn.now_ms);
  if (!busy_ms) {
    throttle.next_send_ms =
        std::max(throttle.next_send_ms, static_cast<double>(turn.now_ms)) + 1000 / sends_per_second;
    const auto lease_ms =
        std::max(turn.lease_ms, to_whole<Millis>(4 * throttle.latency_ms.value_or(0)));
    return throttle.in_flight.emplace_back(
        InFlight{++throttle.permits_given, turn.now_ms + lease_ms});
  }
  if (rank < Rank::kDelayed) rank = rank == Rank::kNew ? Rank::kQueued : Rank::kDelayed;
  return join(queue_end_of(throttle, rank), rank, *busy_ms, sends_per_second, turn.now_ms);
}

std::optional<Ticket> give_way(PacerTurn& turn, double sends_per_second, std::uint32_t provider) {
  Throttle& throttle = turn.throttle(provider);
  note_use(turn, throttle);
  const std::optional<double> busy_ms =
      busy_until_ms(throttle, Rank::kNew, sends_per_second, turn.now_ms);
  if (!busy_ms) return std::nullopt;
  return join(turn.head.yielding_end_ms, Rank::kNew, *busy_ms, sends_per_second, turn.now_ms);
}

Permit permit_send(PacerTurn& turn, Rank rank, double sends_per_second, std::uint32_t provider) {
  Throttle& throttle = turn.throttle(provider);
  const auto answer = ask_to_send(turn, rank, sends_per_second, provider);
  if (const Ticket* ticket = std::get_if<Ticket>(&answer)) return {.ticket = *ticket};
  const std::uint64_t number = std::get_if<InFlight>(&answer)->number;
  const bool is_calm = throttle.in_flight.size() == 1 && throttle.latency_ms && !throttle.trouble &&
                       queue_end_ms(throttle) <= turn.now_ms;
  if (is_calm && ++throttle.unwatched_permits < kWatchOneIn) {
    return_permit(turn, number, provider);
    return {.provider = provider};
  }
  throttle.unwatched_permits = 0;
  // One email finds out whether it has recovered, while the rest keep away.
  if (throttle.trouble && throttle.avoided_until_ms > 0)
    throttle.avoided_until_ms = std::max(throttle.avoided_until_ms, turn.now_ms + turn.lease_ms);
  return {.number = number, .provider = provider};
}

void return_permit(PacerTurn& turn, std::uint64_t number, std::uint32_t provider) {
  std::erase_if(turn.throttle(provider).in_flight,
                [&](const InFlight& out) { return out.number == number; });
}

void learn_from(PacerTurn& turn, const Outcome& outcome, std::uint32_t provider) {
  Throttle& throttle = turn.throttle(provider);
  note_use(turn, throttle);
  if (outcome.result == Outcome::Result::kSent) {
    const auto took_ms = static_cast<double>(outcome.took_ms);
    const double known_ms = throttle.latency_ms.value_or(took_ms);
    throttle.latency_ms = known_ms + kLatencyWeight * (took_ms - known_ms);
    throttle.pauses_in_a_row = throttle.outages_in_a_row = 0;
    throttle.avoided_until_ms = 0;
    throttle.trouble.reset();
    return;
  }
  // New settings may mend it, whoever is at fault.
  const bool needs_setup = outcome.result == Outcome::Result::kNeedsSetup;
  if (turn.is_for_mail && (needs_setup || is_providers_trouble(outcome))) {
    if (!turn.head.failed_stamp) turn.head.failed_stamp = turn.mailer_stamp;
    if (needs_setup) turn.head.watch_until_ms = turn.now_ms + kLongestBackOffMs;
  }
  if (!is_providers_trouble(outcome)) return;
  if (outcome.result != Outcome::Result::kLimited) avoid(throttle, turn.now_ms);
  throttle.trouble = {outcome.result, outcome.text,
                      throttle.trouble ? throttle.trouble->since_ms : turn.now_ms, turn.now_ms};
  if (outcome.result != Outcome::Result::kLimited) return;
  // Sends that were under way together make one pause.
  if (throttle.paused_until_ms <= turn.now_ms) ++throttle.pauses_in_a_row;
  const Millis pause_ms = outcome.retry_after_ms > 0
                              ? std::min(outcome.retry_after_ms, kLongestPauseMs)
                              : back_off_ms(throttle.pauses_in_a_row, 0);
  throttle.paused_until_ms = std::max(throttle.paused_until_ms, turn.now_ms + pause_ms);
  if (pause_ms >= kPauseWorthAMoveMs) throttle.avoided_until_ms = throttle.paused_until_ms;
}

bool notice_new_settings(PacerTurn& turn) {
  PacerHead& head = turn.head;
  if (!has_new_settings(turn)) return false;
  head.failed_stamp.reset();
  head.watch_until_ms = 0;
  head.yielding_end_ms = 0;
  for (std::uint32_t provider = 0; provider < turn.provider_count(); ++provider) {
    Throttle& throttle = turn.throttle(provider);
    throttle.paused_until_ms = throttle.avoided_until_ms = 0;
    throttle.pauses_in_a_row = throttle.outages_in_a_row = 0;
  }
  return true;
}

Commit commit(PacerTurn& turn) {
  PacerHead& head = turn.head;
  Millis next_send_ms = 0;
  Millis forget_ms = 0;
  for (std::uint32_t provider = 0; provider < turn.provider_count(); ++provider) {
    const Throttle& throttle = turn.throttle(provider);
    next_send_ms = std::max(next_send_ms, to_whole<Millis>(throttle.next_send_ms));
    forget_ms = std::max({forget_ms, throttle.used_ms + turn.retention_ms, next_send_ms,
                          queue_end_ms(throttle), throttle.paused_until_ms});
  }
  if (forget_ms <= turn.now_ms) return {};
  const bool is_lazy = turn.is_routine && turn.exists && !has_new_settings(turn) &&
                       turn.now_ms - head.saved_ms < kSaveEveryMs &&
                       next_send_ms <= turn.now_ms + kMostForgottenMs;
  if (!is_lazy) head.saved_ms = turn.now_ms;
  // In case the clock stepped back.
  head.watch_until_ms = std::min(head.watch_until_ms, turn.now_ms + kLongestBackOffMs);
  const Millis watch_ms = head.watch_until_ms > turn.now_ms ? turn.now_ms + kWatchEveryMs : kNever;
  return {.head = encode(kHeadKey, head),
          .wake_ms = has_new_settings(turn) ? kUrgentWakeMs : std::min(forget_ms, watch_ms),
          .is_lazy = is_lazy};
}

}  // namespace sumbucket
