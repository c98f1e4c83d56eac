#include "actors/alerts/alerts.h"

#include <catch2/catch_test_macros.hpp>

#include "virtual_actor.h"

namespace sumbucket::test {
namespace {

struct Source : Virtual<AlertsTurn> {
  // As the host does: what is news is passed on, and then noted.
  std::optional<std::uint32_t> report(bool is_firing, std::uint64_t key = 1) {
    Alert alert{Hash64{key}, is_firing};
    std::optional<std::uint32_t> episode;
    write([&](AlertsTurn& turn) {
      const std::optional<AlertNews> news = check_alerts(turn, {&alert, 1}).front();
      if (news && !news->is_repeat) episode = news->episode;
    });
    alert.episode = episode.value_or(0);
    if (episode) write([&](AlertsTurn& turn) { note_told(turn, {&alert, 1}); });
    return episode;
  }
};

}  // namespace

TEST_CASE("an alert is news when it fires, ends or fires again, and not when it is repeated") {
  Source source;
  CHECK(source.report(true) == 0U);
  for (int month = 0; month < 12; ++month) {
    source.now_ms += 30 * kDayMs;
    CHECK_FALSE(source.report(true));
  }
  CHECK(source.report(false) == 0U);
  CHECK_FALSE(source.report(false));
  CHECK(source.report(true) == 1U);  // A late copy would look the same.

  source.now_ms = source.wake_ms;
  source.write([](AlertsTurn&) {});
  CHECK_FALSE(source.stored_head);
}

TEST_CASE("at the limit of alerts the resolved go first, and firing ones are counted") {
  Source source;
  source.report(false, 0);
  std::vector<Alert> firing(kMaxAlerts + 2, {.is_firing = true});
  for (std::size_t i = 0; i < firing.size(); ++i) firing[i].key = Hash64{i + 1};
  source.write([&](AlertsTurn& turn) {
    CHECK(note_told(turn, firing) == 2);
    CHECK(turn.head.alerts.size() == kMaxAlerts);
  });
  CHECK(source.report(false, 0) == 0U);
}

}  // namespace sumbucket::test
