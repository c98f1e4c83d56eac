// What an operator has set for the deployment as a whole: the hold, and an import.
#include "actors/control/hold.h"
#include "actors/engine.h"
#include "actors/index/index.h"

namespace sumbucket {

struct ControlHead : ActorHead {
  static constexpr std::string_view kClassName = "control";

  Hold hold;
  Millis lease_ms = kDefaultLeaseMs;  // The deployment's. Not stored.
  Millis resume_ms = kNever;          // By then every host knows of a release.
  std::string file;                   // The checksum of the last import's.
  bool is_importing = false;
  bool has_all_memberships = false;  // Of the topics of format 1 too.

  std::optional<Millis> after_hold(Millis delay_ms) const {
    return hold.is_on() ? std::optional(hold.since_ms + delay_ms) : std::nullopt;
  }

  void fields(auto& field) {
    field(1, hold);
    field("heldSinceMs", nullable(hold.since_ms));
    field("heldEverywhereAtMs", after_hold(kHoldStaleMs));
    field("allListedAtMs", after_hold(kHoldStaleMs + fleeting_send_ms(lease_ms)));
    field(2, resume_ms);
    field(3, "file", nullable(file));
    field(4, "isImporting", is_importing);
    // Tag 5 is retired.
    field(6, "hasAllMemberships", has_all_memberships);
  }
};

struct ControlTurn : TurnOn<ControlHead> {
  ControlTurn(const TurnInput& input, RecallCache& cache) : TurnOn(input, cache) {
    head.lease_ms = lease_ms;
  }
};

Commit commit(ControlTurn& turn) {
  const ControlHead& head = turn.head;
  if (!head.hold.is_on() && head.resume_ms == kNever && head.file.empty() &&
      !head.has_all_memberships)
    return {};
  return {.head = encode(kHeadKey, turn.head), .wake_ms = head.resume_ms};
}

namespace {

void switch_hold(ControlTurn& turn, bool is_on) {
  if (is_on == turn.head.hold.is_on()) return;
  turn.head.hold.since_ms = is_on ? turn.now_ms : kNever;
  turn.head.resume_ms = is_on ? kNever : turn.now_ms + kHoldStaleMs;
}

Hold on_hold(ControlTurn& turn, Context& /*context*/, Nothing& /*args*/) { return turn.head.hold; }

ControlHead on_read(ControlTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return turn.head;
}

ControlHead on_set_hold(ControlTurn& turn, Context& /*context*/, bool& is_on) {
  if (turn.head.is_importing && !is_on)
    turn.store.fail({Fault::Code::kConflict, "An import is unfinished: run it again first"});
  switch_hold(turn, is_on);
  return turn.head;
}

// Only an operator ends this hold: the file lacks the unsubscribes and erasures that came after it,
// and the deployment that it came from may still be sending.
ControlHead on_begin_import(ControlTurn& turn, Context& /*context*/, std::string& file) {
  ControlHead& head = turn.head;
  if (head.is_importing && head.file != file)
    turn.store.fail({Fault::Code::kConflict, "The import of another file is unfinished here"});
  if (head.is_importing) return head;
  head.file = file;
  head.is_importing = true;
  head.has_all_memberships = false;
  switch_hold(turn, true);
  return head;
}

ControlHead on_end_import(ControlTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.head.is_importing = false;
  return turn.head;
}

void on_note_memberships(ControlTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.head.has_all_memberships = !turn.head.is_importing;
}

void on_wake(ControlTurn& turn, Context& context, Nothing& /*args*/) {
  if (turn.head.resume_ms > turn.now_ms) return;
  turn.head.resume_ms = kNever;
  Task task{.failure_event = "mail-not-released"};
  for (const char shard : kShardNames)
    task.calls.push_back({"index", std::string(1, shard), "wakeHeld", "null"});
  context.start(std::move(task));
}

constexpr std::array kControlOperations{
    operation<on_set_hold>("setHold", Access::kUpkeep),
    operation<on_note_memberships>("noteMemberships", Access::kUpkeep),
    operation<on_begin_import>("beginImport", Access::kWrite),
    operation<on_end_import>("endImport", Access::kWrite),
    operation<on_hold>("hold", Access::kRead),
    operation<on_read>("read", Access::kRead),
    operation<on_wake>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kControlClass{ControlHead::kClassName, kControlOperations, take_turn<ControlTurn>};

}  // namespace sumbucket
