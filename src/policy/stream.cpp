#include "policy/stream.h"

#include <algorithm>
#include <utility>

namespace sumbucket {
namespace {

void set_deadline(Stream& stream, Millis wanted_ms, Reason reason, const Policy& policy) {
  Bucket& bucket = stream.bucket;
  bucket.due_ms = wanted_ms;
  bucket.reason = reason;
  if (bucket.due_ms > bucket.start_ms() + policy.max_wait_ms) {
    bucket.due_ms = bucket.start_ms() + policy.max_wait_ms;
    bucket.reason = Reason::kMaxWait;
  }
  if (bucket.is_backing_off() && stream.backoff) {
    const Millis gap_end_ms = *bucket.gap_from_ms + stream.backoff->gap_ms(policy);
    // A short `repeatWait` must not send repeats more often than other events.
    const bool is_short = policy.repeat_wait_ms < policy.max_wait_ms;
    bucket.due_ms = is_short ? std::max(bucket.due_ms, gap_end_ms) : gap_end_ms;
    bucket.reason = Reason::kRepeat;
  }
  if (bucket.due_ms < bucket.start_ms() + policy.min_wait_ms) {
    bucket.due_ms = bucket.start_ms() + policy.min_wait_ms;
    bucket.reason = Reason::kMinWait;
  }
  bucket.budgeted = has_budget(policy);
  if (const std::optional<Millis> spent_ms = stream.budget.spent_until(policy);
      spent_ms > bucket.due_ms) {
    // News has a ration of its own.
    bucket.due_ms = std::min(*spent_ms, std::max(bucket.due_ms, bucket.news_ms));
    bucket.reason = bucket.due_ms < *spent_ms ? bucket.news_reason : Reason::kBudget;
  }
}

void bet_on_next_event(Stream& stream, const Policy& policy) {
  Bucket& bucket = stream.bucket;
  const Millis linger = linger_ms(stream.pace, policy, bucket.start_ms());
  Millis wanted_ms = stream.pace.last_arrival_ms + linger;
  Reason reason = wanted_ms == bucket.start_ms() ? Reason::kSparse : Reason::kRateFell;
  if (wanted_ms == bucket.start_ms() + policy.max_wait_ms) reason = Reason::kMaxWait;
  // Just under an email cost, so that a sender with that period still counts when it is early.
  const bool is_first =
      bucket.count == 1 || (bucket.gap_from_ms && bucket.other_ms == stream.pace.last_arrival_ms);
  const bool is_lone = is_first && stream.pace.last_gap_ms >= policy.email_cost_ms * 29 / 30;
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

void decide_again(Stream& stream, const Policy& policy) {
  const Bucket& bucket = stream.bucket;
  const bool was_put_off = bucket.reason == Reason::kMinWait || bucket.reason == Reason::kBudget;
  if (!bucket.promised) {
    bet_on_next_event(stream, policy);
  } else if (bucket.reason != Reason::kFlush && (bucket.gap_from_ms || is_news(bucket.reason))) {
    set_deadline(stream, bucket.start_ms(), Reason::kQuiet, policy);
  } else if (was_put_off) {
    set_deadline(stream, bucket.opened_ms, bucket.reason, policy);
  }
}

// These three return whether the deadline may have moved.
bool take_repeat(Stream& stream, bool is_all, Millis arrived_ms, const Policy& policy) {
  Bucket& bucket = stream.bucket;
  const Millis sent_ms = std::min(stream.last_hour.last_ms().value_or(arrived_ms), arrived_ms);
  Backoff& backoff = stream.backoff ? *stream.backoff : stream.backoff.emplace();
  backoff.note_repeat(arrived_ms, arrived_ms - sent_ms, policy);
  if (std::exchange(bucket.has_repeat, true) || !is_all || arrived_ms != bucket.opened_ms ||
      bucket.other_ms)
    return false;
  bucket.gap_from_ms = sent_ms + backoff.gap_ms(policy) > arrived_ms ? sent_ms : arrived_ms;
  return true;
}

bool take_other(Bucket& bucket, Millis arrived_ms) {
  const bool was_backing_off = bucket.is_backing_off();
  if (!bucket.other_ms && (was_backing_off || arrived_ms == bucket.opened_ms))
    bucket.other_ms = arrived_ms;
  return was_backing_off;
}

bool take_news(Stream& stream, Reason reason, Millis arrived_ms, Millis found_ms,
               const Policy& policy) {
  // One fault often brings several new kinds, and a surge shows its rate in its first minute.
  const Millis gather_ms = reason == Reason::kNewKind ? 10 * kSecondMs
                           : reason == Reason::kSurge ? kMinuteMs
                                                      : 0;
  if (policy.new_kinds_per_hour == 0) return false;
  const Millis news_ms = std::max(
      {found_ms, arrived_ms + std::max(policy.min_wait_ms, gather_ms),
       stream.news_sent.spent_until(policy.new_kinds_per_hour, kHourMs).value_or(found_ms)});
  if (news_ms >= stream.bucket.news_ms) return false;
  stream.bucket.news_ms = news_ms;
  stream.bucket.news_reason = reason;
  return true;
}

}  // namespace

void follow_clock(Stream& stream, Millis now_ms) {
  const Millis step_back_ms = stream.pace.last_arrival_ms - now_ms;
  if (!stream.pace.seen || step_back_ms <= 0) return;
  stream.pace.last_arrival_ms = now_ms;
  stream.series.rewind(now_ms);
  for (Budget* sends : {&stream.budget, &stream.last_hour, &stream.news_sent})
    sends->rewind(step_back_ms);
  for (std::optional<Millis>* at_ms :
       {&stream.last_opened_ms, &stream.bucket.gap_from_ms, &stream.bucket.other_ms}) {
    if (*at_ms) **at_ms -= step_back_ms;
  }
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

  // Among repeats, the promise is for this arrival, should it prove to be none.
  if (bucket.is_backing_off() && bucket.reason != Reason::kFlush) bucket.promised = false;
  if (bucket.promised) return;
  if (after_quiet) {
    set_deadline(stream, arrival.at_ms, first ? Reason::kFirst : Reason::kQuiet, policy);
    bucket.promised = true;
  } else {
    bet_on_next_event(stream, policy);
  }
}

void heed(Stream& stream, Finding finding, Millis arrived_ms, Millis found_ms,
          const Policy& policy) {
  Bucket& bucket = stream.bucket;
  if (bucket.count == 0) return;
  const Millis earliest_ms = std::min(bucket.due_ms, found_ms);
  bool has_moved =
      finding.has_repeat && take_repeat(stream, finding.is_repeat(), arrived_ms, policy);
  if (finding.has_other) has_moved |= take_other(bucket, arrived_ms);
  if (finding.has_new_type || finding.has_new_kind || finding.has_surge) {
    const Reason reason = finding.has_new_type   ? Reason::kNewType
                          : finding.has_new_kind ? Reason::kNewKind
                                                 : Reason::kSurge;
    has_moved |= take_news(stream, reason, arrived_ms, found_ms, policy);
  }
  if (!has_moved) return;
  decide_again(stream, policy);
  bucket.due_ms = std::max(bucket.due_ms, earliest_ms);
}

Millis next_repeat_ms(const Stream& stream, const Policy& policy) {
  const std::optional<Millis> sent_ms = stream.last_hour.last_ms();
  if (!sent_ms || !stream.backoff || policy.repeats() == Repeats::kOff ||
      policy.repeat_wait_ms < policy.max_wait_ms)
    return kNever;
  return std::max(*sent_ms + stream.backoff->gap_ms(policy),
                  stream.budget.spent_until(policy).value_or(*sent_ms));
}

void reconsider(Stream& stream, const Policy& policy) {
  Bucket& bucket = stream.bucket;
  if (bucket.count == 0) return;
  if (policy.new_kinds_per_hour == 0) bucket.news_ms = kNever;
  if (policy.repeats() == Repeats::kOff) take_other(bucket, bucket.opened_ms);
  decide_again(stream, policy);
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
  if (stream.bucket.has_repeat && stream.backoff) stream.backoff->note_sent();
  stream.last_opened_ms = stream.bucket.opened_ms;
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
  const bool renewing = !bucket.promised && !bucket.is_backing_off() && is_rising(stream.pace);
  const Millis closes_ms = renewing ? bucket.start_ms() + policy.max_wait_ms : bucket.due_ms;
  const double minutes_left = static_cast<double>(closes_ms - now_ms) / kMinuteMs;
  const double more = events_per_minute(stream.pace, now_ms) * std::max(minutes_left, 0.0);
  return bucket.count + to_whole<std::uint64_t>(more);
}

}  // namespace sumbucket
