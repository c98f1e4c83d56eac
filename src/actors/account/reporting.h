#pragma once

#include "actors/account/turn.h"
#include "actors/index/report.h"

// An account's side of the index. A report is made once, and is not repeated if it gets lost.
namespace sumbucket {

inline constexpr Millis kReportEveryMs = kMinuteMs;

// Asks for a wake-up, if there is news that no report is due to carry.
void schedule_report(Turn& turn);

// Whether there is news, and a minute has passed since the last report.
bool may_report_now(const Turn& turn);

Report make_report(Turn& turn);

// After an import. The index was copied earlier, and its list of failures must not lack the
// account.
void report_trouble_again(Turn& turn);

}  // namespace sumbucket
