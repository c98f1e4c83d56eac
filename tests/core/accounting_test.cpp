// The counters add up, and agree with what the mailer saw, under any mix of features and faults.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <random>
#include <set>

#include "virtual_account.h"
#include "virtual_topic.h"

namespace sumbucket::test {
namespace {

class Simulation {
 public:
  explicit Simulation(unsigned seed) : random_(seed) {
    account_.retention_ms = topic_.retention_ms = chance(3) ? kHourMs : 7 * kDayMs;
    account_.mailer = [this](const Leased&) {
      if (!has_faults_ || chance(2)) return Outcome::Result::kSent;
      return chance(8) ? Outcome::Result::kRefused : Outcome::Result::kRetry;
    };
    topic_.crashes = [this] { return has_faults_ && chance(4); };
    topic_.deliver = [this](const std::string&, std::string_view lines, Hash64 topic) {
      note(account_.take(lines, topic));
      return account_.fault ? account_.fault->message : "";
    };
    topic_.subscribe({{"ann", "", Interests{}}});
    // The rule is a setting, and so keeps the account's counters from being dropped with it.
    account_.change(
        {.rules = {{"high",
                    {{ConditionStep::Op::kGreater, "k0", "1"}},
                    "",
                    lines_of({{.stream = "rules", .type = "raised", .json = "{raised}"}})}}});
  }

  void step() {
    switch (below(13)) {
      case 0:
        change_settings();
        break;
      case 1:
        cancel_some();
        break;
      case 2:
        publish();
        break;
      case 3:
        account_.restart();
        topic_.restart();
        break;
      case 4:
        use_the_api();
        break;
      case 5:
        change_wishes();
        break;
      default:
        note(account_.push(random_events("d")));
    }
    pass(chance(30) ? below(3 * kDayMs) : below(chance(3) ? 10 * kMinuteMs : 2 * kSecondMs));

    const Head head = account_.head();
    const Counters& c = head.email().counters;
    REQUIRE(c.accepted == c.emailed + pending_events(head) + c.unchanged + c.cancelled + c.muted +
                              c.unsubscribed + c.suppressed + c.failed + c.expired);
    REQUIRE(c.unchanged == unchanged_);
    REQUIRE(c.cancelled == cancelled_.size() + cancelled_by_group_);
    REQUIRE(c.emailed == emailed_);
    REQUIRE(c.accepted >= accepted_);
    REQUIRE(c.accepted - accepted_ <= c.evaluations);
  }

  void heal_and_drain() {
    has_faults_ = false;
    account_.change({.address = "ann@example.com"});
    for (int day = 0; day < 40; ++day) pass(kDayMs);
    const Head head = account_.head();
    CHECK(pending_events(head) == 0);
    CHECK(head.email().counters.emailed == emailed_);
    CHECK(head.lanes.empty());
    CHECK(account_.records.size() == 1);  // The rules.
    CHECK(topic_.head().first_position == published_);
  }

 private:
  std::uint32_t below(Millis bound) { return static_cast<std::uint32_t>(random_() % bound); }
  bool chance(int one_in) { return below(one_in) == 0; }
  std::string pick(const char* prefix, int choices) {
    return prefix + std::to_string(below(choices));
  }

  // All that is news enters the backlog, and now and then a repeat that renews its fact.
  void publish() {
    const IntakeResult result = topic_.push(random_events("t"));
    const std::uint64_t added = topic_.head().next_position - published_;
    REQUIRE(added >= result.accepted - result.unchanged);
    REQUIRE(added <= result.accepted);
    published_ += added;
  }

  void note(const IntakeResult& result) {
    accepted_ += result.accepted;
    unchanged_ += result.unchanged;
  }

  std::vector<TestEvent> random_events(const char* source) {
    std::vector<TestEvent> events(1 + below(chance(5) ? 60 : 4));
    for (TestEvent& event : events) {
      event = {.stream = pick("s", 3),
               .type = pick("t", 5),
               .urgent = chance(15),
               .json = source + std::to_string(++made_)};
      if (!chance(3)) event.id = event.json;
      if (chance(3)) std::tie(event.group, event.actor) = std::pair(pick("g", 4), pick("a", 9));
      if (chance(3)) std::tie(event.key, event.value) = std::pair(pick("k", 3), pick("", 3));
    }
    if (!events.front().id.empty() && chance(4)) events.push_back(events.front());
    return events;
  }

  void change_settings() {
    account_.change(
        {.overrides = {
             {.values = {"",
                         {{"minWait", below(3) * 60'000.0}},
                         {{"maxPending", chance(2) ? 1 + below(40) : 100'000},
                          {"dropOldest", below(2)}}}},
             {.values = {
                  pick("s", 3),
                  {{"emailsPerHour", below(3)}, {"emailsPerDay", below(2) * 9}},
                  {{"urgentPerHour", below(3)}, {"headsUp", below(2)}, {"muted", chance(5)}}}}}});
    REQUIRE_FALSE(account_.fault);
  }

  void change_wishes() {
    account_.standing = chance(4) ? static_cast<Standing>(below(3)) : Standing::kSubscribed;
    account_.deployment.providers[0].sends_per_second = chance(2) ? 1 : 0;
    const Millis from_ms = below(kDayMs);
    const QuietHours hours{from_ms, time_of_day(from_ms + 1 + below(12 * kHourMs))};
    muted_types_ = chance(2) ? std::vector{pick("t", 5)} : std::vector<std::string>();
    account_.change(
        {.preferences = {
             .quiet_hours = std::make_optional(chance(4) ? std::optional(hours) : std::nullopt),
             .digest = std::make_optional(chance(8) ? std::optional(DigestTime{.at_ms = from_ms})
                                                    : std::nullopt),
             .muted_types = muted_types_}});
  }

  void cancel_some() {
    const std::string id = "d" + std::to_string(made_ - below(10));
    if (account_.cancel({.ids = {id}}) == 1) cancelled_.insert(id);
    if (chance(3)) cancelled_by_group_ += account_.cancel({.groups = {pick("g", 4)}});
  }

  void use_the_api() {
    if (chance(4)) account_.change({.address = chance(2) ? "" : pick("to", 2)});
    const std::uint64_t email = account_.head().next_email - below(3);
    const bool flushes = chance(2);
    account_.write([&](Turn& turn) {
      flushes ? (void)flush(turn) : resend(turn, email);
      return true;
    });
  }

  // In stretches shorter than any retention, so that each email is read before it is erased.
  void pass(Millis span_ms) {
    do {
      const Millis stretch_ms = std::min(span_ms, 50 * kMinuteMs);
      topic_.run_for(stretch_ms);
      account_.run_for(stretch_ms);
      for (const SentEmail& sent : std::exchange(account_.sent, {})) check(sent);
      span_ms -= stretch_ms;
    } while (span_ms > 0);
  }

  void check(const SentEmail& sent) {
    const Email& email = sent.email;
    const std::vector<std::string> events = account_.events_of(sent.number);
    REQUIRE(email.count > 0);
    REQUIRE(account_.standing == Standing::kSubscribed);
    REQUIRE(events.size() + email.dropped.count == email.count);
    std::uint64_t total = email.totals.other();
    for (const TypeTotal& type : email.totals.ranked()) {
      REQUIRE(std::ranges::count(muted_types_, type.type) == 0);
      total += type.count;
    }
    REQUIRE(total == email.count);
    for (const std::string& json : events) {
      REQUIRE((json.starts_with("{raised") ||
               (delivered_.insert(json).second && !cancelled_.contains(json))));
    }
    emailed_ += email.count;
  }

  std::mt19937 random_;
  VirtualAccount account_;
  VirtualTopic topic_;
  bool has_faults_ = true;
  std::uint64_t made_ = 0;
  std::uint64_t accepted_ = 0;
  std::uint64_t unchanged_ = 0;
  std::uint64_t emailed_ = 0;
  std::uint64_t published_ = 0;
  std::uint64_t cancelled_by_group_ = 0;
  std::vector<std::string> muted_types_;
  std::set<std::string> cancelled_;
  std::set<std::string> delivered_;
};

}  // namespace

TEST_CASE("every accepted event is accounted for exactly once") {
  const unsigned seed = GENERATE(range(1U, 41U));
  CAPTURE(seed);
  Simulation simulation(seed);
  for (int step = 0; step < 300; ++step) simulation.step();
  simulation.heal_and_drain();
}

}  // namespace sumbucket::test
