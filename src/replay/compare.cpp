#include "replay/compare.h"

#include <algorithm>
#include <cstddef>

#include "replay/optimum.h"
#include "replay/replay.h"

namespace sumbucket {
namespace {

using Arrivals = std::span<const Arrival>;

constexpr const char* kOptimumName = "Optimum";

bool is_lone(Arrivals arrivals, std::size_t i) {
  return arrivals[i].count == 1 &&
         (i == 0 || arrivals[i].at_ms - arrivals[i - 1].at_ms > kLoneMs) &&
         (i + 1 == arrivals.size() || arrivals[i + 1].at_ms - arrivals[i].at_ms > kLoneMs);
}

std::uint32_t worst_hour_emails(const Cuts& cuts) {
  // Insertion sort: an email is out of order only behind the one window that it overtook.
  std::vector<Millis> sent_ms;
  for (const Cut& email : cuts.emails) {
    sent_ms.push_back(email.sent_ms);
    for (std::size_t i = sent_ms.size() - 1; i > 0 && sent_ms[i - 1] > sent_ms[i]; --i) {
      std::swap(sent_ms[i - 1], sent_ms[i]);
    }
  }
  std::size_t worst = 0;
  std::size_t first = 0;
  for (std::size_t last = 0; last < sent_ms.size(); ++last) {
    while (sent_ms[last] - sent_ms[first] >= kHourMs) ++first;
    worst = std::max(worst, last - first + 1);
  }
  return static_cast<std::uint32_t>(worst);
}

// Adds up a Score, one account at a time.
class Scorer {
 public:
  Scorer(const Trace& trace, const Policy& policy) : email_cost_ms_(policy.email_cost_ms) {
    waits_ms_.reserve(trace.event_count());
  }

  void add(Arrivals arrivals, const Cuts& cuts) {
    score_.emails += cuts.emails.size();
    score_.cost += cost_of(cuts, email_cost_ms_);
    score_.worst_hour_emails = std::max(score_.worst_hour_emails, worst_hour_emails(cuts));
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      const Millis wait_ms = cuts.emails[cuts.email_of_arrival[i]].sent_ms - arrivals[i].at_ms;
      for (std::uint32_t n = 0; n < arrivals[i].count; ++n) waits_ms_.push_back(wait_ms);
      score_.longest_wait_ms = std::max(score_.longest_wait_ms, wait_ms);
      if (is_lone(arrivals, i)) {
        ++lone_events_;
        lone_waits_ms_ += wait_ms;
      }
    }
  }

  Score finish() {
    if (lone_events_ > 0) score_.lone_wait_ms = lone_waits_ms_ / lone_events_;
    score_.median_wait_ms = percentile_wait_ms(50);
    score_.p95_wait_ms = percentile_wait_ms(95);
    return score_;
  }

 private:
  Millis percentile_wait_ms(std::uint64_t percent) {
    if (waits_ms_.empty()) return 0;
    const std::uint64_t rank = (waits_ms_.size() * percent + 99) / 100;
    const auto nth = waits_ms_.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    std::nth_element(waits_ms_.begin(), nth, waits_ms_.end());
    return *nth;
  }

  Millis email_cost_ms_;
  Score score_;
  std::vector<Millis> waits_ms_;
  std::int64_t lone_events_ = 0;
  Millis lone_waits_ms_ = 0;
};

template <class Rule>
Score score_rule(const Trace& trace, const Policy& policy, const Rule& rule,
                 void (*cut)(const Rule&, Arrivals, Cuts&)) {
  Scorer scorer(trace, policy);
  Cuts cuts;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    cut(rule, trace.arrivals(account), cuts);
    scorer.add(trace.arrivals(account), cuts);
  }
  return scorer.finish();
}

void set_ratio(Score& score, const Score& optimum) {
  if (optimum.cost > 0) score.cost_ratio = score.cost / optimum.cost;
}

Score score_optimum(const Trace& trace, const Policy& policy) {
  Score score = score_rule(trace, policy, policy, cut_optimally);
  score.name = kOptimumName;
  return score;
}

Score score_ours(const Trace& trace, const Policy& policy, const Score& optimum) {
  Score score = score_rule(trace, policy, policy, cut_by_policy);
  score.name = "sumbucket";
  set_ratio(score, optimum);
  return score;
}

Score score_peer(const Trace& trace, const Policy& policy, const Peer& peer, const Score& optimum) {
  Score score = score_rule(trace, policy, peer, cut_like_peer);
  score.name = name_of(peer);
  score.settings = settings_of(peer);
  set_ratio(score, optimum);
  return score;
}

Peer cheapest_in_hindsight(const Trace& trace, const Policy& policy) {
  const std::vector<Peer> peers = hindsight_candidates();
  std::vector<double> costs(peers.size());
  Cuts cuts;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    for (std::size_t i = 0; i < peers.size(); ++i) {
      cut_like_peer(peers[i], trace.arrivals(account), cuts);
      costs[i] += cost_of(cuts, policy.email_cost_ms);
    }
  }
  return peers[std::min_element(costs.begin(), costs.end()) - costs.begin()];
}

template <class Rule>
std::vector<Millis> send_times(const Trace& trace, const Rule& rule,
                               void (*cut)(const Rule&, Arrivals, Cuts&)) {
  std::vector<Millis> at_ms;
  Cuts cuts;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    cut(rule, trace.arrivals(account), cuts);
    for (const Cut& email : cuts.emails) at_ms.push_back(email.sent_ms);
  }
  std::sort(at_ms.begin(), at_ms.end());
  return at_ms;
}

}  // namespace

Comparison compare(const Trace& trace, const Policy& policy) {
  Comparison result;
  result.optimum = score_optimum(trace, policy);
  result.ours = score_ours(trace, policy, result.optimum);
  for (const Peer& peer : kPeers) {
    result.peers.push_back(score_peer(trace, policy, peer, result.optimum));
  }
  result.best_tuned_peer =
      score_peer(trace, policy, cheapest_in_hindsight(trace, policy), result.optimum);
  return result;
}

std::vector<SendTimes> rival_send_times(const Trace& trace, const Policy& policy) {
  std::vector<SendTimes> rivals;
  rivals.reserve(kPeers.size() + 1);
  for (const Peer& peer : kPeers) {
    rivals.push_back({name_of(peer), send_times(trace, peer, cut_like_peer)});
  }
  rivals.push_back({kOptimumName, send_times(trace, policy, cut_optimally)});
  return rivals;
}

Score score_policy(const Trace& trace, const Policy& policy) {
  return score_ours(trace, policy, score_optimum(trace, policy));
}

void cut_by_policy(const Policy& policy, Arrivals arrivals, Cuts& cuts) {
  cuts.clear();
  replay_account(arrivals, policy, [&](const Bucket& bucket, std::size_t arrival_end) {
    // Nobody is waiting for a repeat.
    cuts.add_run({bucket.is_backing_off() ? bucket.due_ms : bucket.start_ms(), bucket.due_ms},
                 arrival_end);
  });
}

}  // namespace sumbucket
