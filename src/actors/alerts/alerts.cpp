#include "actors/alerts/alerts.h"

#include <algorithm>

#include "base/hash.h"
#include "ledger/spaces.h"

namespace sumbucket {
namespace {

struct StoredAlertEvent {
  std::string_view event;

  void fields(auto& field) { field(1, event); }
};

Key page_key(std::size_t index) { return key_of(kAlertPageSpace, index); }

Key event_key(const Alert& alert, bool is_firing) {
  return key_of(kAlertEventSpace, 2 * alert.number + (is_firing ? 1 : 0));
}

}  // namespace

AlertsTurn::AlertsTurn(const TurnInput& input, RecallCache& cache, const Deployment& deployment)
    : ActorTurn(input, cache, "source"), stored_head_(input.head.value_or("")) {
  if (!load(input, head)) return;
  for (const AlertRules& rules : deployment.alert_rules) {
    if (rules.source == input.name) rules_ = rules;
  }
  std::erase_if(head.old_alerts, [&](const OldAlert& old) { return old.lapse_ms() <= now_ms; });
  const Hash64 rules_hash{hash_of(std::to_string(rules_.remind_ms), rules_.escalate_after_ms)};
  if (std::exchange(head.rules_hash, rules_hash) != rules_hash || head.valid_until_ms <= now_ms)
    review_all_now();
}

void AlertsTurn::review_all_now() {
  for (AlertPageSummary& summary : head.pages) summary.due_ms = std::min(summary.due_ms, now_ms);
  head.valid_until_ms = drop_ended(head.silences, now_ms);
}

std::vector<Alert>& AlertsTurn::page(std::size_t index) {
  OpenPage& open = pages_[index];
  if (std::exchange(open.is_open, true) || head.pages[index].count == 0) return open.alerts;
  if (auto stored = store.expect<std::vector<Alert>>(page_key(index))) {
    open.alerts = std::move(*stored);
    open.stored_hash = hash_of(encode(page_key(index), open.alerts));
  }
  std::erase_if(open.alerts, [&](const Alert& alert) {
    if (alert.lapse_ms() <= now_ms) erase_events(alert);
    return alert.lapse_ms() <= now_ms;
  });
  for (Alert& alert : open.alerts) review(alert, around());
  return open.alerts;
}

void AlertsTurn::open_if_due(std::size_t index) {
  if (head.pages[index].due_ms <= now_ms) page(index);
  if (!store.take_fault()) return;
  pages_[index].is_open = false;
  head.pages[index].due_ms = now_ms + kDayMs;
}

std::vector<Alert>& AlertsTurn::page_of(std::string_view id) {
  return page(hash_of(id) % kAlertPages);
}

Alert* AlertsTurn::find(std::string_view id) {
  for (Alert& alert : page_of(id)) {
    if (alert.id == id) return &alert;
  }
  return nullptr;
}

void AlertsTurn::put_event(Alert& alert, bool is_firing, std::string_view event) {
  const Hash64 hash{hash_of(event)};
  if (std::exchange(alert.event_hashes[is_firing ? 1 : 0], hash) == hash) return;
  StoredAlertEvent stored{event};
  alert.event_bytes = static_cast<std::uint32_t>(store.put(event_key(alert, is_firing), stored));
}

std::string_view AlertsTurn::event_of(Alert& alert, bool is_firing) {
  const auto stored = store.get<StoredAlertEvent>(event_key(alert, is_firing));
  store.take_fault();
  if (!stored) alert.event_hashes[is_firing ? 1 : 0] = {};  // The next report stores it again.
  return stored ? stored->event : "";
}

void AlertsTurn::erase_events(const Alert& alert) {
  store.erase({event_key(alert, false), event_key(alert, true) + 1});
}

std::size_t AlertsTurn::keep_to_limit() {
  std::size_t count = 0;
  for (std::size_t index = 0; index < kAlertPages; ++index)
    count += pages_[index].is_open ? pages_[index].alerts.size() : head.pages[index].count;
  std::size_t firing = 0;
  // Only from the pages at hand, each of which is a fair sample.
  for (; count > kMaxAlerts; --count) {
    std::vector<Alert>* its_page = nullptr;
    Alert* first = nullptr;
    for (OpenPage& open : pages_) {
      for (Alert& alert : open.alerts) {
        if (first != nullptr && first->lapse_ms() <= alert.lapse_ms()) continue;
        first = &alert;
        its_page = &open.alerts;
      }
    }
    if (first == nullptr) break;
    firing += first->is_firing ? 1 : 0;
    erase_events(*first);
    its_page->erase(its_page->begin() + (first - its_page->data()));
  }
  return firing;
}

void AlertsTurn::save() {
  for (std::size_t index = 0; index < kAlertPages; ++index) {
    OpenPage& open = pages_[index];
    if (!open.is_open) continue;
    AlertPageSummary& summary = head.pages[index];
    if (open.alerts.empty()) {
      if (std::exchange(summary, {}).count > 0) store.erase(page_key(index));
      continue;
    }
    summary = {static_cast<std::uint32_t>(open.alerts.size()), kNever};
    for (Alert& alert : open.alerts) {
      review(alert, around());
      summary.due_ms = std::min(summary.due_ms, due_ms(alert, around()));
    }
    if (hash_of(encode(page_key(index), open.alerts)) != open.stored_hash)
      store.put(page_key(index), open.alerts);
  }
  const bool is_head_same = exists ? encode(kHeadKey, head) == stored_head_ : head.silences.empty();
  changes_nothing = is_head_same && store.writes().puts.empty();
}

Commit commit(AlertsTurn& turn) {
  Millis wake_ms = turn.head.valid_until_ms;
  for (const AlertPageSummary& summary : turn.head.pages) {
    if (summary.count > 0) wake_ms = std::min(wake_ms, summary.due_ms);
  }
  for (const OldAlert& old : turn.head.old_alerts)
    wake_ms = std::min(wake_ms, old.lapse_ms() + kDayMs);
  if (wake_ms == kNever) return {};
  return {.head = encode(kHeadKey, turn.head),
          .writes = std::move(turn.store.writes()),
          .wake_ms = wake_ms,
          .may_bundle = true};
}

}  // namespace sumbucket
