#include "replay/peers.h"

#include <algorithm>
#include <limits>

namespace sumbucket {
namespace {

using Arrivals = std::span<const Arrival>;

// Knock's and Sentry's limit on extending a window.
constexpr Millis kLongestWindowMs = 30 * kMinuteMs;
constexpr Millis kLongAgo = std::numeric_limits<Millis>::min();

void send_alone(Millis at_ms, Cuts& cuts) { cuts.add_to(cuts.open({at_ms, at_ms})); }

// The first event opens a window, and all go when it closes.
void cut_fixed(Millis window_ms, Arrivals arrivals, Cuts& cuts) {
  for (std::size_t i = 0; i < arrivals.size();) {
    const Cut email{arrivals[i].at_ms, arrivals[i].at_ms + window_ms};
    ++i;
    while (i < arrivals.size() && arrivals[i].at_ms < email.sent_ms) ++i;
    cuts.add_run(email, i);
  }
}

// A group ticks after its wait and then at every interval, and each tick sends what is new. It
// ends at a tick that comes an interval or more after its last event.
void cut_alertmanager(Millis interval_ms, Millis wait_ms, Arrivals arrivals, Cuts& cuts) {
  for (std::size_t i = 0; i < arrivals.size();) {
    for (Millis tick_ms = arrivals[i].at_ms + wait_ms;; tick_ms += interval_ms) {
      const std::size_t first = i;
      while (i < arrivals.size() && arrivals[i].at_ms < tick_ms) ++i;
      if (i > first) cuts.add_run({arrivals[first].at_ms, tick_ms}, i);
      if (i > 0 && tick_ms - arrivals[i - 1].at_ms >= interval_ms) break;
    }
  }
}

// An arrival more than the backoff after the last goes alone; any other joins or opens a window.
void cut_novu(Millis window_ms, Millis backoff_ms, Arrivals arrivals, Cuts& cuts) {
  std::size_t window = 0;
  Millis closes_ms = kLongAgo;
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    const Millis at_ms = arrivals[i].at_ms;
    if (i == 0 || at_ms - arrivals[i - 1].at_ms > backoff_ms) {
      send_alone(at_ms, cuts);
      continue;
    }
    if (closes_ms <= at_ms) {
      closes_ms = at_ms + window_ms;
      window = cuts.open({at_ms, closes_ms});
    }
    cuts.add_to(window);
  }
}

// The opener goes at once, and each later arrival slides the close.
void cut_knock(Millis window_ms, Arrivals arrivals, Cuts& cuts) {
  for (std::size_t i = 0; i < arrivals.size();) {
    const Millis opened_ms = arrivals[i].at_ms;
    send_alone(opened_ms, cuts);
    const std::size_t first = ++i;
    Millis closes_ms = opened_ms + window_ms;
    for (; i < arrivals.size() && arrivals[i].at_ms < closes_ms; ++i) {
      closes_ms = std::min(arrivals[i].at_ms + window_ms, opened_ms + kLongestWindowMs);
    }
    if (i > first) cuts.add_run({arrivals[first].at_ms, closes_ms}, i);
  }
}

// Each send schedules the next, which every event postpones. An empty one ends the timeline.
void cut_sentry(Millis minimum_ms, Millis increment_ms, Arrivals arrivals, Cuts& cuts) {
  for (std::size_t i = 0; i < arrivals.size();) {
    Millis sent_ms = arrivals[i++].at_ms;
    send_alone(sent_ms, cuts);
    while (i < arrivals.size() && arrivals[i].at_ms < sent_ms + minimum_ms) {
      const Millis opened_ms = arrivals[i].at_ms;
      Millis due_ms = sent_ms + minimum_ms;
      for (; i < arrivals.size() && arrivals[i].at_ms < due_ms; ++i) {
        due_ms = std::min(due_ms + increment_ms * arrivals[i].count, sent_ms + kLongestWindowMs);
      }
      cuts.add_run({opened_ms, due_ms}, i);
      sent_ms = due_ms;
    }
  }
}

std::string duration_text(Millis duration_ms) {
  const bool in_minutes = duration_ms > 0 && duration_ms % kMinuteMs == 0;
  return std::to_string(duration_ms / (in_minutes ? kMinuteMs : kSecondMs)) +
         (in_minutes ? 'm' : 's');
}

}  // namespace

std::vector<Peer> hindsight_candidates() {
  std::vector<Peer> peers;
  for (const Millis window_s : {5, 15, 30, 60, 120, 300, 600, 900, 1800}) {
    const Millis window_ms = window_s * kSecondMs;
    peers.push_back({PeerRule::kKnock, window_ms});
    for (const Millis backoff_s : {5, 15, 30, 60, 120, 300, 600}) {
      peers.push_back({PeerRule::kNovu, window_ms, backoff_s * kSecondMs});
    }
    for (const Millis increment_s : {0, 5, 30}) {
      peers.push_back({PeerRule::kSentry, window_ms, increment_s * kSecondMs});
    }
  }
  return peers;
}

std::string name_of(const Peer& peer) {
  switch (peer.rule) {
    case PeerRule::kEmailEach:
      return "Email each";
    case PeerRule::kFixed:
      return "Fixed window";
    case PeerRule::kAlertmanager:
      return "Alertmanager";
    case PeerRule::kNovu:
      return "Novu";
    case PeerRule::kKnock:
      return "Knock";
    case PeerRule::kSentry:
      return "Sentry";
  }
  return {};
}

std::string settings_of(const Peer& peer) {
  const std::string window = duration_text(peer.window_ms);
  const std::string extra = duration_text(peer.extra_ms);
  switch (peer.rule) {
    case PeerRule::kEmailEach:
      return {};
    case PeerRule::kFixed:
    case PeerRule::kKnock:
      return "window " + window;
    case PeerRule::kAlertmanager:
      return "wait " + extra + ", interval " + window;
    case PeerRule::kNovu:
      return "window " + window + ", backoff " + extra;
    case PeerRule::kSentry:
      return "minimum " + window + ", increment " + extra;
  }
  return {};
}

void cut_like_peer(const Peer& peer, Arrivals arrivals, Cuts& cuts) {
  cuts.clear();
  switch (peer.rule) {
    case PeerRule::kEmailEach:
      return cut_fixed(0, arrivals, cuts);
    case PeerRule::kFixed:
      return cut_fixed(peer.window_ms, arrivals, cuts);
    case PeerRule::kAlertmanager:
      return cut_alertmanager(peer.window_ms, peer.extra_ms, arrivals, cuts);
    case PeerRule::kNovu:
      return cut_novu(peer.window_ms, peer.extra_ms, arrivals, cuts);
    case PeerRule::kKnock:
      return cut_knock(peer.window_ms, arrivals, cuts);
    case PeerRule::kSentry:
      return cut_sentry(peer.window_ms, peer.extra_ms, arrivals, cuts);
  }
}

}  // namespace sumbucket
