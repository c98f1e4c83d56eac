#include "actors/turn/screen.h"

#include <algorithm>

namespace sumbucket {

void IntakeResult::refuse(std::uint32_t index, std::uint64_t limit_count,
                          std::string_view of_what) {
  not_stored.push_back(index);
  if (limit.empty()) limit = std::to_string(limit_count) + " " + std::string(of_what);
}

Screen::Screen(ActorTurn& turn, std::span<const Event> events, Ids ids) : turn_(turn), ids_(ids) {
  const auto needs_recall = [&](const Event& event) {
    return !event.fact_key.empty() || (ids != Ids::kIgnore && !event.id.empty());
  };
  if (must_seal(turn.recall_ledger()) || std::ranges::any_of(events, needs_recall))
    recall_ = turn.recall();
}

bool Screen::absorb(const Event& event, IntakeResult& result) {
  const std::optional<Hash64> id = id_of(event);
  if (const Sighting* seen =
          id && ids_ == Ids::kCheck ? recall_->ids.find(*id, turn_.now_ms) : nullptr) {
    ++result.duplicates;
    remember_id(event, fate_of(seen->id));
    return true;
  }
  const Fact* fact = event.fact_key.empty() ? nullptr : recall_->facts.find(event.fact_key);
  if (fact == nullptr || fact->value != event.fact_value) return false;

  ++result.accepted;
  ++result.unchanged;
  remember_id(event, Fate::kUnchanged);
  // A repeat keeps its fact alive, but is written down only this often.
  if (turn_.now_ms - fact->reported_ms >= std::min(kHourMs, turn_.retention_ms / 16)) {
    recall_->facts.put({fact->key, fact->value, fact->changed_ms, turn_.now_ms});
    refreshed_keys_.push_back(event.fact_key);
  }
  return true;
}

bool Screen::has_room(const Event& event) {
  return event.fact_key.empty() || recall_->facts.has_room(event.fact_key, event.fact_value);
}

void Screen::admit(const Event& event, IntakeResult& result, Fate fate) {
  ++result.accepted;
  remember_id(event, fate);
  if (event.fact_key.empty() || !has_room(event)) return;
  if (const auto [entry, is_first] = before_.try_emplace(event.fact_key); is_first) {
    if (const Fact* old = recall_->facts.find(event.fact_key)) entry->second = old->value;
  }
  recall_->facts.put(
      {std::string(event.fact_key), std::string(event.fact_value), turn_.now_ms, turn_.now_ms});
}

RecallNote Screen::finish() {
  if (recall_ == nullptr) return {};
  for (const auto& [key, value] : before_) note_.facts.push_back(*recall_->facts.find(key));
  for (const std::string_view key : refreshed_keys_) {
    if (!before_.contains(key)) note_.facts.push_back(*recall_->facts.find(key));
  }
  return record_note(turn_.recall_ledger(), turn_.store, turn_.now_ms, *recall_, std::move(note_));
}

std::optional<Hash64> Screen::id_of(const Event& event) const {
  return ids_ != Ids::kIgnore && !event.is_from_topic() ? turn_.hash(event.id) : std::nullopt;
}

void Screen::remember_id(const Event& event, Fate fate) {
  if (const std::optional<Hash64> id = id_of(event)) {
    recall_->ids.remember({note_.ids.emplace_back(with_fate(*id, fate)), turn_.now_ms});
  }
}

}  // namespace sumbucket
