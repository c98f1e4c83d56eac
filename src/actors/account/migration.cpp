#include <algorithm>

#include "actors/account/destination/alerts.h"
#include "actors/account/head.h"
#include "actors/control/hold.h"

// Before layout 3, the head was email's destination as well, and had fields for each wait, timer
// and table. The tags here are frozen: users' data has them.
namespace sumbucket {
namespace {

struct OldDestination : Destination {
  std::array<Ticket, 2> tickets;
  Millis put_off_until_ms = 0;

  Destination migrated() {
    for (const Ticket& ticket : tickets) {
      if (ticket.at_ms != 0) wait_for(ticket);
    }
    if (put_off_until_ms > 0)
      waits.set({put_off_until_ms, Reason::kPutOff, put_off_until_ms - kPutOffMs});
    return static_cast<Destination&>(*this);
  }

  void fields(auto& field) {
    field(1, name);
    field(2, address);
    field(3, endpoint);
    field(4, choices);
    field(5, is_stopped);
    field(6, counters);
    field(7, tickets[0]);
    field(8, tickets[1]);
    field(9, alerts.rows);
    field(10, last_error);
    field(11, last_error_ms);
    field(12, put_off_until_ms);
  }
};

// An event was seen if any one of these parts fitted it.
struct OldSeenMark {
  Match by_id, by_group, by_type, by_message;
  bool is_all = false;
  Millis until_ms = 0;
  Millis kept_until_ms = 0;

  void add_to(Head& head) {
    const auto add = [&](const Match& match, Millis end_ms) {
      head.filters.rows.push_back({match, kEmailReader, end_ms, Fate::kSeen});
      head.filters_until_ms = std::min(head.filters_until_ms, end_ms);
    };
    std::ranges::sort(by_group.groups);
    if (is_all) add({}, until_ms);
    for (const Match* part : {&by_id, &by_message, &by_group, &by_type}) {
      if (part->size() > 0)
        add(*part, part == &by_id || part == &by_message ? kept_until_ms : until_ms);
    }
  }

  void fields(auto& field) {
    field(1, by_id.ids);
    field(2, by_group.groups);
    field(3, by_type.types);
    field(4, is_all);
    field(5, until_ms);
    field(6, by_message.messages);
    field(7, kept_until_ms);
  }
};

struct OldLane {
  bool has_storm_kinds = false;

  void fields(auto& field) { field(12, has_storm_kinds); }
};

// Tag 26, a bucket that might have been opened again, is dropped: its email is in the outbox.
struct OldHead {
  static constexpr std::string_view kClassName = Head::kClassName;

  Head& head;
  OldDestination email;
  Millis report_due_ms = kNever;
  std::vector<OldDestination> others;
  std::uint64_t unmailed = 0;
  std::vector<OldSeenMark> marks;
  Millis held_until_ms = 0;
  std::vector<OldLane> lanes;

  void fields(auto& field) {
    field(3, email.address);
    field(5, email.standing);
    field(9, email.counters);
    field(10, lanes);
    field(13, email.tickets[0]);
    field(14, email.tickets[1]);
    field(15, head.topic_marks.rows);
    field(22, report_due_ms);
    field(23, email.alerts.rows);
    field(27, others);
    field(28, unmailed);
    field(29, email.choices);
    field(30, head.notices.rows);
    field(34, marks);
    field(35, head.feed.rows);
    field(37, email.put_off_until_ms);
    field(38, held_until_ms);
  }
};

}  // namespace

void migrate(Store& store, std::string_view bytes, Head& head) {
  OldHead old{head};
  if (!store.parse(kHeadKey, bytes, old)) return;
  old.email.name = old.email.endpoint.channel = kEmailName;
  head.destinations = {old.email.migrated()};
  for (OldDestination& other : old.others) head.destinations.push_back(other.migrated());
  head.layout = Head::kLayout;
  if (std::ranges::count(old.lanes, true, &OldLane::has_storm_kinds) > 0)
    store.erase(whole_space(kStormKindsSpace));
  head.accepted = old.email.counters.accepted + old.unmailed;
  head.timers.set(Job::kReport, old.report_due_ms);
  if (old.held_until_ms > 0)
    head.waits.set({old.held_until_ms, Reason::kHold, old.held_until_ms - Hold::kLongestLookMs});
  for (OldSeenMark& mark : old.marks) mark.add_to(head);
  if (!head.is_sound()) return store.fail(damaged(kHeadKey, "is malformed"));
  review_alerts(head);
}

}  // namespace sumbucket
