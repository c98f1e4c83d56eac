#pragma once

#include <array>
#include <map>
#include <span>

#include "actors/account/turn.h"
#include "ledger/event.h"

namespace sumbucket {

// None if that would pass the account's limit of streams. It may move the other lanes in memory.
std::optional<std::uint32_t> find_or_open_lane(Head& head, std::string_view stream,
                                               Lane::Purpose purpose, std::uint32_t slot);

// The buckets that the events are for must count them already. `note` rides in the first row.
void append_to_log(Turn& turn, std::uint32_t log, Millis at_ms, std::span<const LoggedEvent> events,
                   RecallNote& note);

// Sorts one request's events into the account's logs, and then decides once for each lane.
class LaneSorter {
 public:
  explicit LaneSorter(Turn& turn);

  // Where an event counts, and where it goes. Its fact is kept even if that is nowhere.
  Sifted sift(const Event& event);
  // False when the event needs a new stream, and the account has its limit of them.
  bool add(const Event& event, Readers readers);
  // For an event that cannot be refused: at the limit, it joins the account's first stream.
  void add_anywhere(const Event& event, Readers readers);
  // Urgent events so far that joined a recap, as their stream had spent its `urgentPerHour`.
  std::uint32_t demoted() const { return demoted_; }
  // `note` rides in the first row that is written.
  void write(RecallNote note);

 private:
  // One lane's share of the request.
  struct Share {
    Arrival arrival{.count = 0};  // A recap's also counts the events that left it as heads-ups.
    std::uint32_t logged = 0;
    Policy policy;
    std::optional<Reason> reason;  // Set for a lane that passes the recap.
    Millis passing_due_ms = kNever;
    bool opens = false;  // Its bucket was empty.
  };

  struct Route {
    std::string_view stream;
    Handling handling;
    std::array<std::optional<std::uint32_t>, kSlots> recap_lanes;
  };

  Route& route_of(const Event& event);
  // Returns those that batch it.
  Readers add_by_mode(const Event& event, std::string_view stream, Readers readers);
  bool add_to_recap(const Event& event, Route& route, Readers readers);
  // Returns those that have spent their `per_hour`.
  Readers add_passing(const Event& event, std::string_view stream, Readers readers,
                      Lane::Purpose purpose, std::int64_t per_hour);
  void log(std::span<const std::uint32_t> lanes, const Event& event);
  // So that seeing it in the feed also finds its copies in other logs.
  void link_to_feed(const Event& event, Key key, Readers readers);
  void look(std::uint32_t log, std::span<const LoggedEvent> events);

  Turn& turn_;
  Filters filters_;
  Readers takers_ = 0;
  std::map<std::string_view, Route> routes_;
  std::map<std::uint32_t, Share> shares_;                   // By lane.
  std::map<std::uint32_t, std::vector<LoggedEvent>> logs_;  // What is to be appended to each.
  std::uint32_t demoted_ = 0;
  std::pair<const char*, Key> in_feed_{};  // The last event logged for the feed, by its JSON.
};

}  // namespace sumbucket
