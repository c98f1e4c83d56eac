#pragma once

#include <cstdint>
#include <string_view>

namespace sumbucket {

// Why a message goes when it does. The numbers are stored: add new ones at the end of a group.
enum class Reason : std::uint8_t {
  kFirst,     // The stream's first event.
  kQuiet,     // The first event after kQuietMs of silence.
  kSparse,    // The next event is not expected soon enough to wait for.
  kRateFell,  // The bucket waited for more events, and they stopped coming.
  kMaxWait,   // The oldest event has waited as long as it may.
  kMinWait,   // It would have gone sooner, but for the `minWait` setting.
  kFlush,     // Asked for through the API.
  kResend,    // Refused mail, sent again through the API.
  kBudget,    // It would have gone sooner, but for the hourly or daily budget.
  kUrgent,
  kStormStart,  // A heads-up that a recap is gathering.
  kNewType,     // As kNewKind, for a new type in a stream that has `headsUp`.
  kQuietHours,  // The recipient's quiet hours have ended.
  kDigest,      // It is the recipient's daily or weekly time.
  kNewKind,     // It has a kind of event that is new to its stream, worse than before, or back.
  kBusyHour,    // It would have gone sooner, but the last hour has had many emails.
  kNow,         // Its category goes at once.
  kTransactional,
  kPaused,  // The recipient's pause has ended.
  kSurge,   // It has a failure that is coming much faster than usual.
  kRepeat,  // It has only repeats, which have backed off.

  // What a message that is due may still wait for.
  kSending = 64,
  kRetrying,
  kMailerSetup,
  kRateLimit,
  kPutOff,  // Its address or its pacer could not be asked.
  kBacklog,
  kHold,
  kNoAddress,
  kStopped,
};

constexpr bool is_news(Reason reason) {
  return reason == Reason::kNewKind || reason == Reason::kNewType || reason == Reason::kSurge;
}

constexpr std::string_view name_of(Reason reason) {
  switch (reason) {
    case Reason::kFirst:
      return "first";
    case Reason::kQuiet:
      return "quiet";
    case Reason::kSparse:
      return "sparse";
    case Reason::kRateFell:
      return "rate-fell";
    case Reason::kMaxWait:
      return "max-wait";
    case Reason::kMinWait:
      return "min-wait";
    case Reason::kFlush:
      return "flush";
    case Reason::kResend:
      return "resend";
    case Reason::kBudget:
      return "budget";
    case Reason::kUrgent:
      return "urgent";
    case Reason::kStormStart:
      return "storm-start";
    case Reason::kNewType:
      return "new-type";
    case Reason::kQuietHours:
      return "quiet-hours";
    case Reason::kDigest:
      return "digest";
    case Reason::kNewKind:
      return "new-kind";
    case Reason::kBusyHour:
      return "busy-hour";
    case Reason::kNow:
      return "now";
    case Reason::kTransactional:
      return "transactional";
    case Reason::kPaused:
      return "paused";
    case Reason::kSurge:
      return "surge";
    case Reason::kRepeat:
      return "repeat";
    case Reason::kSending:
      return "sending";
    case Reason::kRetrying:
      return "retrying";
    case Reason::kMailerSetup:
      return "mailer-setup";
    case Reason::kRateLimit:
    case Reason::kPutOff:
      return "rate-limit";
    case Reason::kBacklog:
      return "backlog";
    case Reason::kHold:
      return "hold";
    case Reason::kNoAddress:
      return "no-address";
    case Reason::kStopped:
      return "stopped";
  }
  return "unknown";
}

}  // namespace sumbucket
