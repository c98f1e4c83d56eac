#include "ledger/fact_table.h"

#include <algorithm>

namespace sumbucket {

const Fact* FactTable::find(std::string_view key) const {
  const auto found = facts_.find(key);
  return found == facts_.end() || found->second.reported_ms <= cutoff_ms_ ? nullptr
                                                                          : &found->second;
}

bool FactTable::has_room(std::string_view key, std::string_view value) {
  const auto fits = [&] {
    const auto old = facts_.find(key);
    const bool is_new = old == facts_.end();
    const std::size_t bytes =
        bytes_ - (is_new ? 0 : old->second.bytes()) + key.size() + value.size();
    return bytes <= kMaxFactBytes && (!is_new || facts_.size() < kMaxFacts);
  };
  if (fits()) return true;
  purge();
  return fits();
}

void FactTable::put(Fact fact) {
  Fact& slot = facts_[fact.key];
  bytes_ = bytes_ - slot.bytes() + fact.bytes();
  oldest_ms_ = std::min(oldest_ms_, fact.reported_ms);
  slot = std::move(fact);
}

FactPage FactTable::select(const FactQuery& query) const {
  FactPage page;
  for (const std::string& key : query.keys) {
    if (const Fact* fact = find(key)) page.facts.push_back(*fact);
  }
  if (!query.keys.empty()) return page;

  auto next = query.after < query.prefix ? facts_.lower_bound(query.prefix)
                                         : facts_.upper_bound(query.after);
  for (; next != facts_.end() && next->first.starts_with(query.prefix); ++next) {
    if (next->second.reported_ms <= cutoff_ms_) continue;
    page.has_more = page.facts.size() == query.limit;
    if (page.has_more) break;
    page.facts.push_back(next->second);
  }
  return page;
}

std::vector<Fact> FactTable::live() {
  purge();
  std::vector<Fact> live;
  live.reserve(facts_.size());
  for (const auto& [key, fact] : facts_) live.push_back(fact);
  return live;
}

void FactTable::purge() {
  if (oldest_ms_ > cutoff_ms_) return;
  oldest_ms_ = kNever;
  for (auto next = facts_.begin(); next != facts_.end();) {
    if (next->second.reported_ms <= cutoff_ms_) {
      bytes_ -= next->second.bytes();
      next = facts_.erase(next);
    } else {
      oldest_ms_ = std::min(oldest_ms_, next->second.reported_ms);
      ++next;
    }
  }
}

}  // namespace sumbucket
