#include "recap/memory/memory.h"

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "virtual_account.h"

namespace sumbucket::test {
namespace {

std::string words(std::mt19937& random, int count) {
  std::string text;
  for (int letter = 0; letter < 7 * count - 1; ++letter)
    text += letter % 7 == 6 ? ' ' : static_cast<char>('g' + random() % 20);
  return text;
}

// One look, whose events are each in a message of their own.
std::vector<Judgement> show(Memory& memory, Millis at_ms, const std::vector<std::string>& titles,
                            std::optional<Level> level = {}) {
  std::vector<Observation> events;
  for (const std::string& title : titles) events.push_back({at_ms, {.title = title}, level});
  return memory.look(events, {.openings = {{at_ms, kEmailReader}}}, at_ms);
}

// When a surge is first noticed, in minutes. `count_at` gives each minute's events.
std::optional<int> surge_minute(int minutes, const std::function<std::size_t(int)>& count_at) {
  KindRate rate;
  for (int minute = 0; minute < minutes; ++minute) {
    const auto count = static_cast<Millis>(count_at(minute));
    for (Millis each = 0; each < count; ++each) {
      if (rate.add((minute * count + each) * kMinuteMs / count, false) ==
          KindRate::State::kSurgeBegins)
        return minute;
    }
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("a flood of one-offs stays within 64 KB, and does not push out the routine") {
  std::mt19937 random(1);
  std::vector<std::string> routine(50);
  for (std::string& title : routine) title = words(random, 6);
  Memory memory;
  Millis at_ms = 0;
  while ((at_ms += kHourMs) < 6 * kHourMs) show(memory, at_ms, routine);
  for (const std::optional<Level> level : {std::optional<Level>(), std::optional(Level::kError)}) {
    for (int look = 0; look < 8; ++look) {
      std::vector<std::string> titles(150);
      for (std::string& title : titles) title = words(random, 20);
      show(memory, at_ms += kMinuteMs, titles, level);
      CHECK(encode(0, memory).size() <= 65'536);
    }
  }
  for (const Judgement& judgement : show(memory, at_ms + kHourMs, routine)) {
    CHECK(!judgement.news);
    CHECK(judgement.routine == kEmailReader);
  }
}

TEST_CASE("storing a memory changes nothing that it does") {
  std::mt19937 random(2);
  Memory kept;
  Memory stored;
  for (Millis at_ms = 0; at_ms < 3 * kDayMs; at_ms += 1 + random() % kHourMs) {
    std::vector<std::string> titles(random() % 30, "Job 7 is done");
    titles.push_back(random() % 9 == 0 ? words(random, 4) : "Login by user " + words(random, 1));
    show(kept, at_ms, titles);
    show(stored, at_ms, titles);
    const std::string bytes = encode(0, stored);
    REQUIRE(Store({}).parse(0, bytes, stored = {}));
    REQUIRE(bytes == encode(0, kept));
  }
}

TEST_CASE("a jump is a surge at once, and what is usual for a kind is none") {
  constexpr int kDay = 24 * 60;
  std::mt19937 random(3);
  const auto noisy = [&](int mean) {
    std::size_t count = 0;
    for (int tries = 0; tries < 10 * mean; ++tries) count += random() % 10 == 0 ? 1 : 0;
    return count;
  };
  CHECK(surge_minute(90, [](int minute) { return minute < 60 ? 2 : 200; }) == 60);
  CHECK(!surge_minute(90, [](int) { return 200; }));
  CHECK(!surge_minute(7 * kDay, [&](int) { return noisy(2); }));
  CHECK(!surge_minute(7 * kDay, [](int minute) { return minute % kDay < 5 ? 100 : 0; }));
  CHECK(surge_minute(8 * kDay, [](int minute) {
          return minute % kDay >= 5 ? 0 : minute < 7 * kDay ? 100 : 900;
        }) == 7 * kDay);
}

TEST_CASE("past retention no record has a word of a title") {
  VirtualAccount account;
  for (int hour = 0; hour < 5; ++hour) {
    account.push({{.type = "payroll", .json = R"({"title":"Salary of Zebulon failed"})"}});
    account.run_for(kHourMs);
  }
  account.run_for(kDayMs + account.retention_ms);
  std::string all = account.stored_head.value();
  for (const auto& [key, bytes] : account.records) all += bytes;
  CHECK(account.records.contains(key_of(kMemorySpace, 0)));
  for (const char* word : {"payroll", "Salary", "Zebulon"}) CHECK(all.find(word) == all.npos);
  account.run_for(Memory::kLifeMs);
  CHECK(!account.stored_head);
}

TEST_CASE("a damaged memory is reported and begun again, and mail goes on") {
  VirtualAccount account;
  const TestEvent event{.json = R"({"title":"Backup failed"})"};
  account.push({event});
  account.run_for(kHourMs);
  account.records.at(key_of(kMemorySpace, 0)).back() ^= 1;
  account.push({event});
  account.run_for(kHourMs);
  CHECK(account.sent.size() == 2);
  CHECK(!account.head().last_error.empty());
  Memory memory;
  CHECK(Store({}).parse(key_of(kMemorySpace, 0), account.records.at(key_of(kMemorySpace, 0)),
                        memory));
}

}  // namespace sumbucket::test
