#pragma once

#include "actors/account/turn.h"
#include "actors/index/report.h"
#include "actors/turn/context.h"

namespace sumbucket {

// Telling the index. A report is made once, and is not repeated if it gets lost.

Report make_report(Turn& turn);
// With no report, takes the account off the index.
Task reporting(const Context& context, std::optional<Report> report);
void send_report(Turn& turn, Context& context);
// Whether there is news, and a minute has passed since the last report.
bool may_report_now(const Turn& turn);
Millis next_report_ms(Turn& turn);
// After an import. The index was copied earlier, and its list of failures must not lack the
// account.
void report_trouble_again(Turn& turn);

// Telling the app what became of each message, if the deployment asks for that.

// For one that was sent, or has failed for good.
void tell_of_email(Turn& turn, std::uint64_t number, const Email& email);
void tell_of_stop(Turn& turn, std::uint32_t slot);
Millis next_notice_ms(Turn& turn);
void notify(Turn& turn, Context& context);
void on_settle_notice(Turn& turn, Context& context, std::string& id);

// Tells those who are watching the feed to read it again.
void announce_feed(Context& context);

}  // namespace sumbucket
