#include "replay/replay.h"

#include <algorithm>

namespace sumbucket {

void append_sends(const Trace& trace, std::uint32_t account, const Policy& policy,
                  std::vector<Send>& sends) {
  replay_account(trace.arrivals(account), policy, [&](const Bucket& bucket, std::size_t) {
    sends.push_back({bucket.due_ms, account, bucket.count, bucket.reason});
  });
}

std::vector<Send> replay_sends(const Trace& trace, const Policy& policy) {
  std::vector<Send> sends;
  for (std::uint32_t account = 0; account < trace.account_count(); ++account) {
    append_sends(trace, account, policy, sends);
  }
  std::stable_sort(sends.begin(), sends.end(),
                   [](const Send& a, const Send& b) { return a.at_ms < b.at_ms; });
  return sends;
}

}  // namespace sumbucket
