#include "actors/account/holding.h"

#include <utility>

#include "actors/account/dispatch.h"

namespace sumbucket {
namespace {

// No release can be relied on to wake it.
void look_again_soon(Turn& turn) {
  constexpr Millis kSoonMs = 30 * kSecondMs;
  turn.changes_nothing = turn.head.held_until_ms <= turn.now_ms + kSoonMs;
  if (!turn.changes_nothing) turn.head.held_until_ms = turn.now_ms + kSoonMs;
}

}  // namespace

void wait_for_release(Turn& turn, Context& context, const Hold& hold) {
  turn.changes_nothing = !turn.exists;
  if (!turn.exists) return;
  turn.head.held_until_ms = hold.next_look_ms(turn.now_ms);
  report_held(turn, context);
}

void report_held(Turn& turn, Context& context) {
  Task task = reporting(context, make_report(turn));
  task.onward = message_of("hearListed", Nothing{});
  context.start(std::move(task));
}

void hear_listed(Turn& turn, Context& context, Nothing& /*args*/) {
  if (context.answer<Nothing>().fault) return look_again_soon(turn);
  turn.changes_nothing = true;
  context.go_on(Task{.calls = {asking_hold()}, .onward = message_of("hearHold", Nothing{})});
}

void hear_hold(Turn& turn, Context& context, Nothing& args) {
  const auto [hold, failure] = context.answer<Hold>();
  if (failure) return look_again_soon(turn);
  turn.changes_nothing = true;
  if (!hold.is_on()) resume(turn, context, args);
}

void resume(Turn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.changes_nothing = std::exchange(turn.head.held_until_ms, 0) == 0;
}

}  // namespace sumbucket
