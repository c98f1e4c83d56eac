#include <catch2/catch_test_macros.hpp>

#include "actors/alerts/round.h"
#include "base/hash.h"
#include "virtual_actor.h"

namespace sumbucket::test {
namespace {

AlertReport report_of(bool is_firing, const std::string& id = "disk") {
  return {.id = id, .is_firing = is_firing, .event = "{}", .to = {.name = "ann"}, .old_key = id};
}

struct WebhookSource : VirtualActor {
  using Told = std::vector<AlertNews>;

  void write(const std::function<void(AlertsTurn&)>& operation) {
    run<AlertsTurn>(
        [&](AlertsTurn& turn) {
          operation(turn);
          turn.save();
          return true;
        },
        Deployment{});
  }

  // What is passed on, other than repeats. With `is_confirmed`, its account takes it.
  Told play(const std::function<AlertRound(AlertsTurn&)>& round_of, bool is_confirmed = true) {
    Told told;
    write([&](AlertsTurn& turn) {
      told.clear();
      for (const AlertParcel& parcel : round_of(turn).parcels) {
        for (const AlertWording& each : parcel.wordings) {
          if (!each.telling.is_repeat) told.push_back(each.telling.news);
          if (is_confirmed) turn.find(each.id)->audiences.front().telling.reset();
        }
      }
    });
    return told;
  }
  Told report(bool is_firing, bool is_confirmed = true) {
    return play([&](AlertsTurn& turn) { return round_of_reports(turn, {report_of(is_firing)}); },
                is_confirmed);
  }
  Told wake() {
    now_ms = wake_ms;
    return play(round_of_due);
  }
};

}  // namespace

TEST_CASE("an alert is news when it fires, ends or fires again, and not when it is repeated") {
  WebhookSource source;
  source.now_ms = kDayMs;
  CHECK(source.report(true) == std::vector{AlertNews::kFiring});
  for (int month = 0; month < 12; ++month) {
    source.now_ms += 30 * kDayMs;
    CHECK(source.report(true).empty());
  }
  CHECK(source.report(false) == std::vector{AlertNews::kResolved});
  CHECK(source.report(false).empty());
  CHECK(source.report(true) == std::vector{AlertNews::kFiring});  // As a late copy would be.

  CHECK(source.wake().empty());
  CHECK_FALSE(source.stored_head);
}

TEST_CASE("an alert's news waits until what may still be on its way is confirmed") {
  WebhookSource source;
  source.now_ms = kDayMs;
  CHECK(source.report(true, false) == std::vector{AlertNews::kFiring});
  CHECK(source.report(false).empty());
  CHECK(source.wake() == std::vector{AlertNews::kFiring});
  CHECK(source.wake() == std::vector{AlertNews::kResolved});
}

TEST_CASE("at the limit of alerts the resolved go first, and firing ones are counted") {
  WebhookSource source;
  source.now_ms = kDayMs;
  source.report(false);
  source.write([&](AlertsTurn& turn) {
    for (std::size_t index = 0; index < kMaxAlerts + 2; ++index) {
      const std::string id = std::to_string(index);
      turn.page_of(id).push_back({.id = id, .is_firing = true, .reported_ms = kDayMs});
    }
    if (!turn.store.ok()) return;
    CHECK(turn.keep_to_limit() == 2);
    CHECK(turn.find("disk") == nullptr);
  });
}

TEST_CASE("an alert that an older format stored is not told again") {
  WebhookSource source;
  source.now_ms = kDayMs;
  source.write([](AlertsTurn& turn) {
    turn.head.old_alerts = {{Hash64{hash_of("disk")}, true, 1, kDayMs}};
  });
  CHECK(source.report(true).empty());
  CHECK(source.report(false) == std::vector{AlertNews::kResolved});
}

}  // namespace sumbucket::test
