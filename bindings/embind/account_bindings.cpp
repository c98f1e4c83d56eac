// Each function is one operation of js/core/account.ts: `(turnInput, arguments) => outcome`.
#include <emscripten/bind.h>

#include "account/ingest.h"
#include "account/retention.h"
#include "account/settings.h"
#include "account_views.h"
#include "turn_runner.h"

namespace sumbucket::js {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

// The format is described in js/core/event-lines.ts.
std::vector<Event> events_from(std::string_view lines) {
  std::vector<Event> events;
  while (!lines.empty()) {
    Event& event = events.emplace_back();
    for (std::string_view* field : {&event.id, &event.stream, &event.type, &event.email}) {
      *field = take_until(lines, '\t');
    }
    event.json = take_until(lines, '\n');
  }
  return events;
}

std::string text_from(const val& text) { return text.isString() ? text.as<std::string>() : ""; }

std::uint64_t email_number_from(const val& args) { return integer<std::uint64_t>(args["number"]); }

val ingest_events(const val& input, const val& args) {
  const auto lines = args["lines"].as<std::string>();
  return run_turn(input, Access::kWrite, [&](Turn& turn) {
    const IngestResult result = ingest(turn, events_from(lines), text_from(args["ownAddress"]));
    return object({{"accepted", result.accepted},
                   {"duplicates", result.duplicates},
                   {"hasAddress", result.has_address},
                   {"notStored", array(result.not_stored, std::identity())},
                   {"limit", optional_text(result.limit)}});
  });
}

val wake(const val& input, const val& args) {
  const auto renderings = vector_from(args["renderings"], [](const val& item) {
    return Rendering{email_number_from(item), text_from(item["frozen"]), text_from(item["error"])};
  });
  return run_turn(input, Access::kWrite, [&](Turn& turn) {
    const ClaimResult result = claim_due_emails(turn, renderings);
    if (result.drafts.empty() && turn.store.ok()) tidy(turn);
    const auto draft = [&](const Draft& item) { return to_js(turn, item); };
    const auto claim = [](const Claim& item) {
      return object({{"number", item.number}, {"attempt", item.attempt}, {"frozen", item.frozen}});
    };
    return object(
        {{"drafts", array(result.drafts, draft)}, {"claims", array(result.claims, claim)}});
  });
}

val renew(const val& input, const val& args) {
  return run_turn(input, Access::kWrite, [&](Turn& turn) {
    renew_lease(turn, email_number_from(args), integer<std::uint32_t>(args["attempt"]));
    return val::null();
  });
}

val settle_attempt(const val& input, const val& args) {
  const std::string kind = text_from(args["kind"]);
  Outcome outcome{email_number_from(args), integer<std::uint32_t>(args["attempt"]),
                  Outcome::Kind::kRetry, text_from(args["error"])};
  if (kind == "sent") outcome.kind = Outcome::Kind::kSent;
  if (kind == "refused") outcome.kind = Outcome::Kind::kRefused;
  return run_turn(input, Access::kWrite, [&](Turn& turn) {
    settle(turn, outcome);
    return val::null();
  });
}

val flush_account(const val& input, const val& /*args*/) {
  return run_turn(input, Access::kWrite,
                  [](Turn& turn) { return object({{"flushed", flush(turn)}}); });
}

val resend_email(const val& input, const val& args) {
  return run_turn(input, Access::kWrite, [&](Turn& turn) {
    resend(turn, email_number_from(args));
    return val::null();
  });
}

val configure(const val& input, const val& args) {
  const val policy = args["policy"];
  SettingsChange change{.reset_policy = policy.isNull()};
  if (!args["address"].isUndefined()) change.address = text_from(args["address"]);
  if (!policy.isNull() && !policy.isUndefined()) change.policy = policy_changes_from(policy);
  return run_turn(input, Access::kWrite, [&](Turn& turn) {
    change_settings(turn, change);
    return to_js(turn, status_of(turn));
  });
}

val status(const val& input, const val& /*args*/) {
  return run_turn(input, Access::kRead, [](Turn& turn) {
    return turn.require_account() ? to_js(turn, status_of(turn)) : val::null();
  });
}

val emails(const val& input, const val& args) {
  std::optional<Email::State> state;
  for (const auto known : {Email::State::kPending, Email::State::kSent, Email::State::kFailed}) {
    if (name_of(known) == text_from(args["state"])) state = known;
  }
  return run_turn(input, Access::kRead, [&](Turn& turn) {
    return to_js(list_emails(turn, integer<std::uint64_t>(args["before"]), state,
                             integer<std::uint32_t>(args["limit"])));
  });
}

val events(const val& input, const val& args) {
  return run_turn(input, Access::kRead, [&](Turn& turn) {
    const std::uint64_t number = email_number_from(args);
    return to_js(turn, number,
                 list_events(turn, number, integer<std::uint64_t>(args["from"]),
                             integer<std::uint32_t>(args["limit"])));
  });
}

val trace(const val& input, const val& args) {
  std::optional<std::uint64_t> email;
  if (args["number"].isNumber()) email = email_number_from(args);
  return run_turn(input, Access::kRead, [&](Turn& turn) {
    return to_js(export_trace(turn, email, integer<Key>(args["from"])));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(account) {
  emscripten::function("accountIngest(input, args)", &ingest_events);
  emscripten::function("accountWake(input, args)", &wake);
  emscripten::function("accountRenew(input, args)", &renew);
  emscripten::function("accountSettle(input, args)", &settle_attempt);
  emscripten::function("accountFlush(input, args)", &flush_account);
  emscripten::function("accountResend(input, args)", &resend_email);
  emscripten::function("accountConfigure(input, args)", &configure);
  emscripten::function("accountStatus(input, args)", &status);
  emscripten::function("accountEmails(input, args)", &emails);
  emscripten::function("accountEvents(input, args)", &events);
  emscripten::function("accountTrace(input, args)", &trace);
}

}  // namespace sumbucket::js
