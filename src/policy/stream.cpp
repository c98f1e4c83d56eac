#include "policy/stream.h"

#include <algorithm>

namespace sumbucket {
namespace {

void set_deadline(Stream& stream, Millis wanted_ms, Reason reason, const Policy& policy) {
  Bucket& bucket = stream.bucket;
  bucket.due_ms = wanted_ms;
  bucket.reason = reason;
  if (bucket.due_ms < bucket.opened_ms + policy.min_wait_ms) {
    bucket.due_ms = bucket.opened_ms + policy.min_wait_ms;
    bucket.reason = Reason::kMinWait;
  }
  if (bucket.due_ms > bucket.opened_ms + policy.max_wait_ms) {
    bucket.due_ms = bucket.opened_ms + policy.max_wait_ms;
    bucket.reason = Reason::kMaxWait;
  }
  bucket.budgeted = has_budget(policy);
  if (const std::optional<Millis> spent_ms = stream.budget.spent_until(policy);
      spent_ms > bucket.due_ms) {
    bucket.due_ms = *spent_ms;
    bucket.reason = Reason::kBudget;
  }
}

void bet_on_next_event(Stream& stream, const Policy& policy) {
  Bucket& bucket = stream.bucket;
  const Millis linger = linger_ms(stream.pace, policy, bucket.opened_ms);
  Millis wanted_ms = stream.pace.last_arrival_ms + linger;
  Reason reason = wanted_ms == bucket.opened_ms ? Reason::kSparse : Reason::kRateFell;
  if (wanted_ms == bucket.opened_ms + policy.max_wait_ms) reason = Reason::kMaxWait;
  // Just under an email cost, so that a sender with that period still counts when it is early.
  const bool is_lone =
      bucket.count == 1 && stream.pace.last_gap_ms >= policy.email_cost_ms * 29 / 30;
  const std::optional<Millis> busy_ms = busy_until(stream.last_hour, policy);
  if (!is_lone && busy_ms > wanted_ms) {
    wanted_ms = *busy_ms;
    reason = Reason::kBusyHour;
  }
  if (bucket.news_ms < wanted_ms) {
    wanted_ms = bucket.news_ms;
    reason = bucket.news_reason;
  }
  set_deadline(stream, wanted_ms, reason, policy);
}

}  // namespace

void follow_clock(Stream& stream, Millis now_ms) {
  const Millis step_back_ms = stream.pace.last_arrival_ms - now_ms;
  if (!stream.pace.seen || step_back_ms <= 0) return;
  stream.pace.last_arrival_ms = now_ms;
  stream.series.rewind(now_ms);
  for (Budget* sends : {&stream.budget, &stream.last_hour, &stream.news_sent})
    sends->rewind(step_back_ms);
  if (stream.bucket.count == 0) return;
  stream.bucket.opened_ms -= step_back_ms;
  stream.bucket.due_ms -= step_back_ms;
  if (stream.bucket.news_ms != kNever) stream.bucket.news_ms -= step_back_ms;
}

void arrive(Stream& stream, const Arrival& arrival, const Policy& policy) {
  Pace& pace = stream.pace;
  Bucket& bucket = stream.bucket;
  follow_clock(stream, arrival.at_ms);
  if (pace.seen && arrival.at_ms - pace.last_arrival_ms >= kForgetMs) pace = Pace{};
  const bool first = !pace.seen;
  const bool after_quiet = is_quiet(stream, arrival.at_ms);

  stream.series.advance(arrival.at_ms, bucket.count > 0);
  stream.series.add(arrival.at_ms, arrival.count);
  observe(pace, arrival, policy);
  if (bucket.count == 0) bucket.opened_ms = arrival.at_ms;
  bucket.count += arrival.count;

  if (bucket.promised) return;
  if (after_quiet) {
    set_deadline(stream, arrival.at_ms, first ? Reason::kFirst : Reason::kQuiet, policy);
    bucket.promised = true;
  } else {
    bet_on_next_event(stream, policy);
  }
  if (arrival.news_after_ms > 0)
    hurry(stream, arrival.at_ms, arrival.at_ms + arrival.news_after_ms, Reason::kNewKind, policy);
}

void hurry(Stream& stream, Millis arrived_ms, Millis found_ms, Reason reason,
           const Policy& policy) {
  // One fault often brings several new kinds.
  constexpr Millis kGatherMs = 10 * kSecondMs;
  Bucket& bucket = stream.bucket;
  if (bucket.count == 0 || bucket.news_ms != kNever || policy.new_kinds_per_hour == 0) return;
  const Millis gathered_ms =
      arrived_ms + std::max(policy.min_wait_ms, reason == Reason::kNewKind ? kGatherMs : 0);
  bucket.news_ms = std::max(
      {found_ms, gathered_ms,
       stream.news_sent.spent_until(policy.new_kinds_per_hour, kHourMs).value_or(found_ms)});
  bucket.news_reason = reason;
  if (!bucket.promised) bet_on_next_event(stream, policy);
}

void reconsider(Stream& stream, const Policy& policy) {
  Bucket& bucket = stream.bucket;
  if (bucket.count == 0) return;
  if (policy.new_kinds_per_hour == 0) bucket.news_ms = kNever;
  if (!bucket.promised) {
    bet_on_next_event(stream, policy);
  } else if (bucket.reason == Reason::kMinWait || bucket.reason == Reason::kBudget) {
    set_deadline(stream, bucket.opened_ms, bucket.reason, policy);
  }
}

void flush(Stream& stream, Millis now_ms) {
  Bucket& bucket = stream.bucket;
  if (bucket.count == 0) return;
  bucket.promised = true;
  bucket.due_ms = std::min(bucket.due_ms, now_ms);
  bucket.reason = Reason::kFlush;
}

void withdraw(Stream& stream, std::uint32_t count, Millis now_ms) {
  stream.series.advance(now_ms, stream.bucket.count > 0);
  stream.bucket.count -= count;
  if (stream.bucket.count == 0) stream.bucket = {};
}

Bucket close(Stream& stream, Millis now_ms) {
  if (stream.bucket.budgeted) stream.budget.spend(now_ms);
  if (is_news(stream.bucket.reason)) stream.news_sent.spend(now_ms, kHourMs);
  stream.last_hour.spend(now_ms, kHourMs);
  // Until now something was pending, which keeps the series alive.
  stream.series.advance(now_ms, true);
  const Bucket closed = stream.bucket;
  stream.bucket = {};
  return closed;
}

std::uint64_t expected_bucket_size(const Stream& stream, const Policy& policy, Millis now_ms) {
  const Bucket& bucket = stream.bucket;
  if (bucket.count == 0) return 1;
  if (is_due(stream, now_ms)) return bucket.count;
  // While the rate rises every event renews the linger, so the bucket stays open to its limit.
  const bool renewing = !bucket.promised && is_rising(stream.pace);
  const Millis closes_ms = renewing ? bucket.opened_ms + policy.max_wait_ms : bucket.due_ms;
  const double minutes_left = static_cast<double>(closes_ms - now_ms) / kMinuteMs;
  const double more = events_per_minute(stream.pace, now_ms) * std::max(minutes_left, 0.0);
  return bucket.count + static_cast<std::uint64_t>(more);
}

}  // namespace sumbucket
