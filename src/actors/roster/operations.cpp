// The names of the stored schedules, and the switch that pauses them all.
#include "actors/engine.h"
#include "storage/bare_record.h"

namespace sumbucket {
namespace {

constexpr std::size_t kMaxSchedules = 50;

struct ListedSchedule {
  std::string name;
  std::string app;  // The Heroku app that it scales, if any.

  void fields(auto& field) {
    field(1, "name", name);
    field(2, "app", nullable(app));
  }
};

struct ScheduleRoster : ActorHead {
  static constexpr std::string_view kClassName = "schedules";

  bool is_paused = false;
  std::vector<ListedSchedule> entries;  // By name.

  void fields(auto& field) {
    field(1, "paused", is_paused);
    field(2, "entries", entries);
  }
  auto read_bare(Key key, std::string_view bytes) {
    return read_bare_json(key, bytes, "state", *this);
  }
};

struct RosterChange {
  std::string name;
  std::optional<std::optional<std::string>> app;

  void fields(auto& field) {
    field("name", name);
    field("app", app);
  }
};

using RosterTurn = TurnOn<ScheduleRoster>;

Commit commit(RosterTurn& turn) {
  if (!turn.head.is_paused && turn.head.entries.empty()) return {};
  return {encode(kHeadKey, turn.head)};
}

ScheduleRoster on_read(RosterTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return std::move(turn.head);
}

void on_add(RosterTurn& turn, Context& /*context*/, RosterChange& change) {
  std::vector<ListedSchedule>& entries = turn.head.entries;
  auto own = std::ranges::lower_bound(entries, change.name, {}, &ListedSchedule::name);
  if (own == entries.end() || own->name != change.name) own = entries.insert(own, {change.name});
  if (entries.size() > kMaxSchedules) {
    return turn.store.fail(
        {Fault::Code::kTooLarge,
         "There may be at most " + std::to_string(kMaxSchedules) + " schedules"});
  }
  if (!change.app) return;
  own->app = change.app->value_or("");
  // Two schedules for one app would each take the other's writes for a person's.
  for (const ListedSchedule& other : entries) {
    if (other.name == own->name || other.app.empty() || other.app != own->app) continue;
    turn.store.fail({Fault::Code::kConflict,
                     "destination.app is scaled by the schedule " + other.name + " already",
                     "destination.app"});
  }
}

void on_remove(RosterTurn& turn, Context& /*context*/, std::string& name) {
  std::erase_if(turn.head.entries, [&](const ListedSchedule& entry) { return entry.name == name; });
}

void on_pause(RosterTurn& turn, Context& /*context*/, bool& is_paused) {
  turn.head.is_paused = is_paused;
}

constexpr std::array kRosterOperations{
    operation<on_read>("read", Access::kRead),
    operation<on_add>("add", Access::kWrite),
    operation<on_remove>("remove", Access::kWrite),
    operation<on_pause>("pause", Access::kWrite),
    operation<just_commit<RosterTurn>>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kRosterClass{ScheduleRoster::kClassName, kRosterOperations, take_turn<RosterTurn>};

}  // namespace sumbucket
