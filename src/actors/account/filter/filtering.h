#pragma once

#include "actors/account/turn.h"

namespace sumbucket {

// An account's filters follow from its settings, or are stored. Check `store.ok()` after these two.
Filters filters_for_arrivals(Turn& turn);
Filters filters_for_pending(Turn& turn);

// Stores it until its time has passed, and has what is pending swept with it.
void add_filter(Turn& turn, Filter filter);

Millis filters_expiry_ms(Turn& turn);
void expire_filters(Turn& turn);

struct SeenRequest {
  std::vector<std::string> ids;
  std::vector<std::string> groups;
  std::vector<std::string> types;
  bool is_all = false;
  std::optional<Millis> until_ms;  // Else now.

  void fields(auto& field) {
    field("ids", ids);
    field("groups", groups);
    field("types", types);
    field("all", is_all);
    field("untilMs", until_ms);
  }
};

// What the recipient has seen in the app is not emailed.
void mark_seen(Turn& turn, const SeenRequest& request);
void mark_seen(Turn& turn, Match match, Millis until_ms);

// Sweeping takes events out of all that is pending, frozen mail included: those that a new filter
// fits, and the states of alerts that newer ones have replaced. Nothing is sent until it is done.
void start_sweep(Turn& turn, Readers destinations);
bool has_sweeping_to_do(const Turn& turn);
inline Millis next_sweep_ms(Turn& turn) { return has_sweeping_to_do(turn) ? turn.now_ms : kNever; }
// One page a turn. An email that is being sent is swept only if that fails.
void sweep(Turn& turn);

// Ids and groups, spelt as in an event's line.
struct Selection {
  std::vector<std::string> ids;
  std::vector<std::string> groups;

  void fields(auto& field) {
    field("ids", ids);
    field("groups", groups);
  }
};

// For the delivery log: each id has its fate in it. This changes the cached Recall.
void remember_fates(Turn& turn, const std::vector<Hash64>& ids);

struct CancelResult {
  std::uint64_t cancelled = 0;
  std::optional<Key> next;  // Where to go on, in another turn.
};

// Cancels the selected events, one page of one log a turn. Start `from` at 0. An email that has had
// an attempt is not changed, as the provider may have taken it.
CancelResult cancel(Turn& turn, const Selection& selection, Key from);

}  // namespace sumbucket
