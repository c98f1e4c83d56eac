// Each function is one operation of js/core/account-types.ts: `(turnInput, arguments) => outcome`.
#include <emscripten/bind.h>

#include "account/cancel.h"
#include "account/ingest.h"
#include "account/retention.h"
#include "account/sending.h"
#include "account/trim.h"
#include "account_settings.h"
#include "account_views.h"
#include "turn_runner.h"

namespace sumbucket::js {
namespace {

val run_account(const val& input, Access access, const std::function<val(Turn&)>& operation) {
  const OwnedTurnInput owned(input);
  Turn turn(owned.input, recall_cache(), vector_from(input["overrides"], override_from));
  return run_turn(turn, access, operation);
}

std::uint64_t email_number_from(const val& args) { return integer<std::uint64_t>(args["number"]); }

val ingest_events(const val& input, const val& args) {
  const auto lines = args["lines"].as<std::string>();
  const std::string offered_address = text_from(args["offeredAddress"]);
  const std::string own_address = text_from(args["ownAddress"]);
  Source source{offered_address, own_address};
  if (args["topic"].isNumber()) source.topic = Hash64{integer<std::uint64_t>(args["topic"])};
  return run_account(input, Access::kWrite, [&](Turn& turn) {
    val result = to_js(ingest(turn, parse_event_lines(lines), source));
    result.set("hasAddress", !turn.head.address.empty());
    result.set("isOverBound", is_over_bound(turn));
    return result;
  });
}

val drop(const val& input, const val& /*args*/) {
  return run_account(input, Access::kWrite, [](Turn& turn) {
    drop_oldest(turn);
    return object({{"isOverBound", is_over_bound(turn)}});
  });
}

val cancel_events(const val& input, const val& args) {
  const Selection selection{texts_from(args["ids"]), texts_from(args["groups"])};
  return run_account(input, Access::kWrite, [&](Turn& turn) {
    const CancelResult result = cancel(turn, selection, integer<Key>(args["from"]));
    return object({{"cancelled", result.cancelled}, {"next", optional_number(result.next)}});
  });
}

val facts(const val& input, const val& args) {
  return run_account(input, Access::kRead, [&](Turn& turn) { return read_facts(turn, args); });
}

val rules(const val& input, const val& /*args*/) {
  return run_account(input, Access::kRead, [](Turn& turn) {
    return array(list_rules(turn), [](const RuleStatus& item) {
      return object(
          {{"name", item.rule.name}, {"definition", item.rule.definition}, {"holds", item.holds}});
    });
  });
}

val wake(const val& input, const val& args) {
  const auto renderings = vector_from(args["renderings"], [](const val& item) {
    return Rendering{email_number_from(item), text_from(item["frozen"]), text_from(item["error"])};
  });
  return run_account(input, Access::kWrite, [&](Turn& turn) {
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
  return run_account(input, Access::kWrite, [&](Turn& turn) {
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
  return run_account(input, Access::kWrite, [&](Turn& turn) {
    settle(turn, outcome);
    return val::null();
  });
}

val flush_account(const val& input, const val& /*args*/) {
  return run_account(input, Access::kWrite,
                     [](Turn& turn) { return object({{"flushed", flush(turn)}}); });
}

val resend_email(const val& input, const val& args) {
  return run_account(input, Access::kWrite, [&](Turn& turn) {
    resend(turn, email_number_from(args));
    return val::null();
  });
}

val configure(const val& input, const val& args) {
  const SettingsChange change = settings_change_from(args);
  return run_account(input, Access::kWrite, [&](Turn& turn) {
    change_settings(turn, change);
    return to_js(turn, status_of(turn));
  });
}

val status(const val& input, const val& /*args*/) {
  return run_account(input, Access::kRead, [](Turn& turn) {
    return turn.require_existing() ? to_js(turn, status_of(turn)) : val::null();
  });
}

val emails(const val& input, const val& args) {
  std::optional<Email::State> state;
  for (const auto known : {Email::State::kPending, Email::State::kSent, Email::State::kFailed}) {
    if (name_of(known) == text_from(args["state"])) state = known;
  }
  return run_account(input, Access::kRead, [&](Turn& turn) {
    return to_js(list_emails(turn, integer<std::uint64_t>(args["before"]), state,
                             integer<std::uint32_t>(args["limit"])));
  });
}

val events(const val& input, const val& args) {
  return run_account(input, Access::kRead, [&](Turn& turn) {
    const std::uint64_t number = email_number_from(args);
    return to_js(turn, number,
                 list_events(turn, number, integer<std::uint64_t>(args["from"]),
                             integer<std::uint32_t>(args["limit"])));
  });
}

val trace(const val& input, const val& args) {
  std::optional<std::uint64_t> email;
  if (args["number"].isNumber()) email = email_number_from(args);
  return run_account(input, Access::kRead, [&](Turn& turn) {
    return to_js(export_trace(turn, email, integer<Key>(args["from"])));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(account) {
  emscripten::function("accountIngest(input, args)", &ingest_events);
  emscripten::function("accountDrop(input, args)", &drop);
  emscripten::function("accountCancel(input, args)", &cancel_events);
  emscripten::function("accountFacts(input, args)", &facts);
  emscripten::function("accountRules(input, args)", &rules);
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
