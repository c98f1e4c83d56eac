#include "actors/account/timer/jobs.h"

#include "actors/account/destination/alerts.h"
#include "actors/account/destination/feed.h"
#include "actors/account/filter/filtering.h"
#include "actors/account/filter/silences.h"
#include "actors/account/log/ingest.h"
#include "actors/account/memory/looking.h"
#include "actors/account/memory/memories.h"
#include "actors/account/send/send.h"
#include "actors/account/send/telling.h"
#include "actors/account/timer/retention.h"
#include "actors/account/timer/scheduled.h"
#include "actors/account/timer/watching.h"

namespace sumbucket {
namespace {

struct JobRow {
  Job what;
  Millis (*due_ms)(Turn& turn);  // Null for a job whose timers are set by hand.
  void (*run)(Turn& turn, Context& context, std::uint64_t subject);
};

template <auto kWork>
void run(Turn& turn, Context& context, std::uint64_t /*subject*/) {
  if constexpr (requires { kWork(turn); }) {
    kWork(turn);
  } else {
    kWork(turn, context);
  }
}

constexpr std::array kJobs{
    JobRow{Job::kSweep, next_sweep_ms, run<sweep>},
    JobRow{Job::kSend, queue_place_ms, nullptr},  // It needs a permit first: see `on_wake`.
    JobRow{Job::kLook, next_look_ms, run<look_for_news>},
    JobRow{Job::kExpireMemories, memory_expiry_ms, run<expire_memories>},
    JobRow{Job::kTidy, next_tidy_ms, run<tidy>},
    JobRow{Job::kExpireFilters, filters_expiry_ms, run<expire_filters>},
    JobRow{Job::kExpireTopicMarks, topic_marks_expiry_ms, run<expire_topic_marks>},
    JobRow{Job::kExpireUntold, untold_expiry_ms, run<expire_untold>},
    JobRow{Job::kReport, next_report_ms, run<send_report>},
    JobRow{Job::kNotify, next_notice_ms, run<notify>},
    JobRow{Job::kFollowSilence, nullptr, run<follow_silence>},
    JobRow{Job::kWatch, next_watch_ms, run<raise_watches>},
    JobRow{Job::kExpireFeed, kept_items_expiry_ms, run<expire_kept_items>},
};

}  // namespace

void plan_timers(Turn& turn) {
  for (const JobRow& job : kJobs) {
    if (job.due_ms != nullptr) turn.head.timers.set(job.what, job.due_ms(turn));
  }
}

void run_timers(Turn& turn, Context& context) {
  // Other jobs would read rows that a sweep is rewriting.
  if (has_sweeping_to_do(turn)) return sweep(turn);
  Timers& timers = turn.head.timers;
  const std::vector<Timer> added = timers.take_due(turn.store, turn.now_ms);
  for (const JobRow& job : kJobs) {
    if (job.run == nullptr || !turn.store.ok()) continue;
    // Asked afresh, as the deployment's settings, or the job before, may have changed the answer.
    if ((job.due_ms != nullptr ? job.due_ms(turn) : timers.at_ms(job.what)) <= turn.now_ms) {
      timers.set(job.what, kNever);
      job.run(turn, context, 0);
    }
    for (const Timer& timer : added) {
      if (timer.what == job.what) job.run(turn, context, timer.subject);
    }
  }
  // All at once, and last: it appends rows that the other jobs' scans would not see.
  if (turn.store.ok()) release_scheduled(turn, context, added);
}

}  // namespace sumbucket
