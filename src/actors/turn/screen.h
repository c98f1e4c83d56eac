#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/turn/actor_turn.h"
#include "ledger/event.h"

namespace sumbucket {

// What became of one request's events.
struct IntakeResult {
  std::uint32_t accepted = 0;  // The unchanged are among them; duplicates are not.
  std::uint32_t duplicates = 0;
  std::uint32_t unchanged = 0;
  std::uint32_t demoted = 0;            // Urgent events that joined a recap.
  std::uint32_t ignored_addresses = 0;  // Events whose `email` is not the account's.
  std::uint32_t suppressed = 0;         // Transactional events whose address is suppressed.
  // Indexes of the events that a limit kept out, and the first such limit.
  std::vector<std::uint32_t> not_stored;
  std::string limit;
  bool lacks_address = false;  // For a transactional event, which has nowhere else to go.
  bool reaches = false;  // False while no email can come of them: no address, or no subscriber.

  void refuse(std::uint32_t index, std::uint64_t limit_count, std::string_view of_what);

  void fields(auto& field) {
    field("accepted", accepted);
    field("duplicates", duplicates);
    field("unchanged", unchanged);
    field("demoted", demoted);
    field("ignoredAddresses", ignored_addresses);
    field("suppressed", suppressed);
    field("notStored", not_stored);
    field("limit", nullable(limit));
    field("reaches", reaches);
  }
};

// An event for later is screened by its id alone: its fact waits with it.
inline Event id_only(const Event& event) { return {.id = event.id, .line = event.line}; }

// Keeps out of one request what says nothing new: repeated ids and unchanged facts.
// Check `store.ok()` after constructing it, and make every other read before then: it changes the
// cached Recall, so a turn that is run again afterwards has to load that afresh.
class Screen {
 public:
  // Events from a topic have had their ids checked there, against that topic's own. Those that
  // were scheduled had theirs checked on arrival, and only their fates are still to be remembered.
  enum class Ids : std::uint8_t { kCheck, kIgnore, kRemember };

  Screen(ActorTurn& turn, std::span<const Event> events, Ids ids);

  // Counts the event in `result`, and returns true, if it says nothing new.
  bool absorb(const Event& event, IntakeResult& result);
  // False when its fact would pass the limits.
  bool has_room(const Event& event);
  // Counts an event that was not absorbed, and remembers its id and, if there is room, its fact.
  void admit(const Event& event, IntakeResult& result, Fate fate = Fate::kLogged);

  const FactsBefore& changed_facts() const { return before_; }
  // Ends the request. The caller must write the note, unless it is empty.
  RecallNote finish();

 private:
  std::optional<Hash64> id_of(const Event& event) const;
  void remember_id(const Event& event, Fate fate);

  ActorTurn& turn_;
  Ids ids_;
  Recall* recall_ = nullptr;  // Null when no event needs it.
  RecallNote note_;
  FactsBefore before_;
  std::vector<std::string_view> refreshed_keys_;
};

}  // namespace sumbucket
