#include "kinds/kinds.h"

#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "storage/archive.h"

namespace sumbucket {
namespace {

using Texts = std::vector<std::string>;

struct Line {
  std::string title, label, type, actor, group;
  bool is_severe = false;

  Titled titled() const { return {type, title, actor, group, is_severe}; }
};
using Lines = std::vector<Line>;

bool fits_pattern(std::string_view pattern, const Titled& titled) {
  return pattern.empty() ||
         fits_shape(shape_of_pattern(pattern).tokens(), shape_of_title(titled).tokens());
}

class Author {
 public:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  const std::string& one_of(const Texts& texts) { return texts[below(texts.size())]; }

  std::string word() {
    std::string text;
    for (std::size_t i = 3 + below(2); i > 0; --i) {
      text += "klmnprstvz"[below(10)];
      text += "aeiou"[below(5)];
    }
    return text;
  }

  std::string words(std::size_t count) {
    std::string text = word();
    while (--count > 0) text += " " + word();
    return text;
  }

  std::string chat() {
    static const Texts kWords = {"the",   "a",     "you",   "we",      "is",    "can",    "did",
                                 "lunch", "today", "see",   "meeting", "think", "about",  "that",
                                 "when",  "where", "maybe", "later",   "call",  "me",     "send",
                                 "file",  "going", "home",  "please",  "late",  "coffee", "5"};
    std::string text = one_of({"I", "Can", "So", "Did", "The", "We", "Well,"});
    for (std::size_t i = 3 + below(8); i > 0; --i) text += " " + one_of(kWords);
    return text;
  }

  // In a form, # is a number, ^ an address, ~ a path and % a name never seen before.
  Line line(const std::string& form) {
    Line made{.label = form};
    for (const char mark : form) {
      if (mark == '#') {
        made.title += std::to_string(below(100'000));
      } else if (mark == '^') {
        made.title += "10.0.7." + std::to_string(below(256));
      } else if (mark == '~') {
        made.title += "/srv/" + word();
      } else {
        made.title += mark == '%' ? word() : std::string(1, mark);
      }
    }
    return made;
  }

  Lines lines(const Texts& forms, std::size_t count) {
    Lines made;
    while (made.size() < count) made.push_back(line(one_of(forms)));
    return made;
  }

 private:
  std::mt19937 random_{13};
};

std::string stored(auto& value) {
  Writer writer;
  writer.put_contents(value);
  return writer.bytes();
}

template <class T>
std::optional<T> loaded(std::string_view bytes) {
  T value;
  Reader reader(bytes);
  reader.take_contents(value);
  return reader.ok() ? std::optional(value) : std::nullopt;
}

KindLearner learner_of(const Lines& lines) {
  KindLearner learner;
  for (const Line& line : lines) learner.add(line.titled());
  return learner;
}

Kinds kinds_of(const Lines& lines) { return learner_of(lines).kinds(); }

std::string pattern_of(const Kinds& kinds, const Line& line) {
  const auto kind = kinds.kind_of(line.titled());
  return kind ? kinds.pattern(*kind) : "(other)";
}

// Each label has one kind to itself, and that kind's pattern fits the label's lines.
Kinds check_grouping(const Lines& lines) {
  Kinds kinds = kinds_of(lines);
  std::map<std::string, std::set<std::string>> patterns_by_label;
  std::set<std::uint32_t> used;
  std::size_t misfits = 0;
  for (const Line& line : lines) {
    const auto kind = kinds.template_of(line.titled());
    patterns_by_label[line.label].insert(pattern_of(kinds, line));
    if (kind) used.insert(*kind);
    if (!kind || kinds.type(*kind) != line.type ||
        !fits_pattern(kinds.pattern(*kind), line.titled())) {
      ++misfits;
    }
  }
  CAPTURE(lines.front().title);
  for (const auto& [label, patterns] : patterns_by_label) {
    CAPTURE(label, *patterns.begin(), *patterns.rbegin());
    CHECK(patterns.size() == 1);
  }
  CHECK(misfits == 0);
  CHECK(used.size() == patterns_by_label.size());
  CHECK(kinds.size() == patterns_by_label.size());
  return kinds;
}

void check_bounds(KindLearner& learner) {
  Kinds kinds = learner.kinds();
  CHECK(stored(learner).size() <= 300'000);
  CHECK(stored(kinds).size() <= 200'000);
  CHECK(kinds.size() <= Kinds::kMax);
  CHECK(loaded<KindLearner>(stored(learner)));
  CHECK(loaded<Kinds>(stored(kinds)));
}

const Texts kLogForms = {
    "Connection to ^:# timed out after # s",
    "Connection to ^:# refused",
    "Job # started on worker-#",
    "Job # finished on worker-#",
    "Job # failed on worker-#",
    "Job # cancelled on worker-#",
    "rack#-n# correctable memory error at 0x#, syndrome 0x#",
    "fan speeds ( # # # )",
    "Saved ~ (# KB) at Tue Mar # 10:15:00 UTC",
    "^ \"GET ~?page=# HTTP/1.1\" status: # took: #.# ms",
    "^ \"POST ~ HTTP/1.1\" status: # took: #.# ms",
    "[vm: #-4c1e-#] Instance paused",
    "[vm: #-4c1e-#] Instance resumed",
    "onScreenChange:# # #",
    "stepCount=#",
    "Stored shard_#_# in memory (size #.# MB, free # GB)",
    "Fetching https://example.com/%?q=% for tenant %",
    "Login by % from % accepted with a token",
    "level=warn msg=\"queue is full\" depth=#",
    "level=warn msg=\"certificate expires soon\" days=#",
    "Cache cleared",
};

struct Feed {
  Texts forms, people, things;  // In a form, 1 is the person and 2 the thing.
};

const Feed kFeeds[] = {
    {{"1 commented on 2", "1 liked 2", "1 shared 2 with you", "1 mentioned you in 2", "1 edited 2"},
     {"Ann Lee", "Bob", "Jo van Dam", "Eve", "Mary Jane Watson", "Émile Roy", "Hiro Tanaka"},
     {"Q3 plan", "Budget review for next year", "Roadmap", "Hiring plan", "Team shared drive"}},
    {{"1 hat 2 kommentiert", "1 hat 2 geteilt", "1 hat 2 gelöscht", "1 hat 2 bearbeitet"},
     {"Anna Weiß", "Bernd", "Clara", "Özlem Kaya", "Dirk", "Eva Roth"},
     {"Quartalsplan", "Budget für nächstes Jahr", "Notizen vom Treffen", "Neue Ziele", "Vertrag"}},
    {{"1 прокомментировал 2", "1 оценил 2", "1 удалил файл 2", "1 открыл 2"},
     {"Иван Петров", "Олег", "Борис Ким", "Пётр", "Юрий Лосев", "Антон"},
     {"план на квартал", "Бюджет", "отчёт о продажах", "список задач", "договор"}},
    {{"علق 1 على 2", "أعجب 1 بـ 2", "شارك 1 ملف 2"},
     {"أحمد", "ليلى حسن", "عمر", "سارة علي", "خالد", "منى"},
     {"خطة الربع", "الميزانية", "تقرير المبيعات", "العقد", "محضر الاجتماع"}},
    {{"1さんが2にコメントしました", "1さんが2にいいねしました", "1さんが2を共有しました"},
     {"田中", "佐藤", "鈴木", "高橋", "伊藤", "渡辺", "マリア"},
     {"予算案", "第三四半期計画", "議事録", "採用計画", "ロードマップ", "契約書", "売上報告"}},
    {{"1评论了2", "1赞了2", "1分享了2给你"},
     {"张三", "李四", "王小明", "赵丽", "陈伟", "刘洋", "杨静"},
     {"第三季度计划", "预算", "会议记录", "招聘计划", "产品路线图", "销售报告", "合同"}},
    {{"1แสดงความคิดเห็นใน2", "1ถูกใจ2", "1แชร์2กับคุณ"},
     {"สมชาย", "สมหญิง", "วิชัย", "นภา", "อนันต์", "มาลี", "ประเสริฐ"},
     {"แผนงาน", "งบประมาณ", "รายงานการขาย", "บันทึกการประชุม", "สัญญา", "เป้าหมายปีหน้า"}},
    {{"1님이 2에 댓글을 남겼습니다", "1님이 2을 좋아합니다", "1님이 2을 공유했습니다"},
     {"김철수", "이영희", "박민수", "최지우", "정우성", "한가인"},
     {"분기 계획", "예산안", "회의록", "채용 계획", "판매 보고서", "계약서"}},
};

Lines activity(const Feed& feed, bool has_actor, bool has_group) {
  Author author;
  Lines lines(600);
  for (Line& line : lines) {
    line.label = author.one_of(feed.forms);
    const std::string& person = author.one_of(feed.people);
    const std::string& thing = author.one_of(feed.things);
    for (const char mark : line.label) {
      line.title += mark == '1' ? person : mark == '2' ? thing : std::string(1, mark);
    }
    if (has_actor) line.actor = person;
    if (has_group) line.group = thing;
  }
  return lines;
}

const Line kDiskFailed{.title = "Disk failed on db-3", .label = "disk"};

TEST_CASE("Log lines of many styles group by template") {
  Author author;
  const Kinds kinds = check_grouping(author.lines(kLogForms, GENERATE(600U, 30'000U)));

  // Later lines fit their own template's pattern, and no other.
  for (const std::string& form : kLogForms) {
    const Line later = author.line(form);
    const auto own = kinds.template_of(later.titled());
    CAPTURE(later.title);
    REQUIRE(own);
    for (std::uint32_t kind = 0; kind < kinds.size(); ++kind) {
      CHECK(fits_pattern(kinds.pattern(kind), later.titled()) == (kind == *own));
    }
  }
  CHECK_FALSE(kinds.template_of(kDiskFailed.titled()));
}

TEST_CASE("A pattern reads as its title does, with values masked") {
  const auto [title, pattern] = GENERATE(table<std::string, std::string>({
      {"Connection to 10.0.0.7 timed out after 30 s", "Connection to * timed out after *"},
      {"Sent 1770 bytes (1.72 KB), got 5 bytes", "Sent *, got *"},
      {"Link aa:0b:ff:12:cd:ef lost (retry 2) 7 times", "Link * lost (retry *) times"},
      {"*** Wait…\tdone\xff!", "Wait done !"},
      {"「予算案」を3月5日に更新しました", "*を*に更新しました"},
  }));
  CHECK(kinds_of({{.title = title}}).pattern(0) == pattern);
}

TEST_CASE("A later title may have a name where a value was, but not other words") {
  const Kinds kinds = kinds_of({kDiskFailed, {.title = "Error 17"}});
  CHECK(kinds.template_of({.title = "Disk failed on billing"}) == 0U);
  CHECK_FALSE(kinds.template_of({.title = "Disk replaced on db-3"}));
  CHECK_FALSE(kinds.template_of({.title = "Disk failed on db-3 and was replaced"}));
  CHECK_FALSE(kinds.template_of({.title = "Error unrecoverable"}));
  CHECK_FALSE(kinds.kind_of({.type = "unknown", .title = kDiskFailed.title}));
}

TEST_CASE("Types are never mixed, and each has one kind for events with no title") {
  check_grouping({{.title = "Build 1 passed", .label = "a", .type = "ci"},
                  {.title = "Build 2 passed", .label = "b", .type = "nightly"},
                  {.title = "Build 3 passed", .label = "c"},
                  {.label = "d", .type = "ci"},
                  {.label = "d", .type = "ci", .actor = "Ann"},
                  {.label = "e", .type = "ping"},
                  {.label = "f"}});
}

TEST_CASE("Free text is one catch-all") {
  const std::string type = GENERATE("", "chat");
  const std::size_t count = GENERATE(50U, 400U, 8000U);
  Author author;
  Lines lines;
  while (lines.size() < count) lines.push_back({.title = author.chat(), .type = type});
  const Kinds kinds = check_grouping(lines);
  CHECK(kinds.pattern(0).empty());
  CHECK(kinds.template_of({.type = type, .title = "Something else again"}) == 0U);
}

TEST_CASE("A stray title falls into the catch-all of a type with templates, but has no template") {
  Author author;
  Lines lines = author.lines({kLogForms[0]}, 1000);
  while (lines.size() < 2000) lines.push_back({.title = author.chat()});
  const Kinds kinds = kinds_of(lines);
  CHECK(kinds.size() == 2);
  CHECK(pattern_of(kinds, lines.back()).empty());
  CHECK_FALSE(kinds.template_of(lines.back().titled()));
  CHECK(kinds.template_of(lines.front().titled()));
}

TEST_CASE("One-off lines stay kinds of their own, wherever they come in a storm") {
  const std::string form =
      GENERATE(kLogForms[0], "Backup of % failed on %", "% % joined", "Welcome %");
  Author author;
  Lines lines = author.lines({form}, 6000);
  const std::ptrdiff_t place = GENERATE(0, 3000, 6000);
  Lines one_offs = {kDiskFailed, {.title = "Shutting down", .label = "down"}};
  while (one_offs.size() < 60) {
    const std::string title = author.words(4);
    one_offs.push_back({.title = title, .label = title});
  }
  lines.insert(lines.begin() + place, one_offs.begin(), one_offs.end());
  const Kinds kinds = check_grouping(lines);
  CHECK(kinds.template_of(author.line(form).titled()));
}

TEST_CASE("People's activity groups by verb, in any script") {
  for (const Feed& feed : kFeeds) {
    check_grouping(activity(feed, false, false));
    check_grouping(activity(feed, true, false));
    check_grouping(activity(feed, true, true));
  }
  const Kinds kinds = check_grouping(activity(kFeeds[0], false, true));
  CHECK(pattern_of(kinds, {.title = "Zoe Quinn commented on Logo", .group = "Logo"}) ==
        "… commented on *");
  CHECK(pattern_of(kinds_of(activity(kFeeds[0], false, false)),
                   {.title = "Zoe liked Things we commented on"}) == "… liked …");
}

TEST_CASE("Messages that only resemble each other stay apart") {
  Author author;
  check_grouping(
      author.lines({"Disk failed on db-#", "Login failed for user #", "Payment failed with code #",
                    "Backup started at #", "Deploy started by job #", "Scan started in ~"},
                   200));
  Texts changes;
  for (const char* thing : {"Lease", "Shard", "Volume"}) {
    for (const char* change :
         {"NEW to OPEN", "OPEN to BUSY", "BUSY to IDLE", "IDLE to GONE", "LOST to NEW"}) {
      changes.push_back(std::string("State of ") + thing + " # changed from " + change);
    }
  }
  check_grouping(author.lines(changes, 300));
}

TEST_CASE("An actor is masked as a whole word only") {
  CHECK(kinds_of({{.title = "Ann opened Annual report", .actor = "Ann"}}).pattern(0) ==
        "* opened Annual report");
}

TEST_CASE("A flood of distinct titles leaves room for held, severe and late kinds") {
  Author author;
  Lines kept = author.lines({kLogForms[0]}, 100);
  kept.insert(kept.begin(), {.title = "Licence is about to expire"});
  KindLearner learner = learner_of(kept);
  const auto flood = [&] {
    for (int i = 0; i < 6000; ++i) learner.add({.title = author.words(3 + author.below(20))});
  };
  const auto add_kept = [&](const Line& line) {
    kept.push_back(line);
    learner.add(line.titled());
  };
  flood();
  add_kept({.title = "Power lost in the east hall", .is_severe = true});
  add_kept(kDiskFailed);
  for (const Line& line : author.lines({"Backup # finished"}, 20)) add_kept(line);
  flood();

  check_bounds(learner);
  const Kinds kinds = learner.kinds();
  for (const Line& line : kept) {
    CAPTURE(line.title);
    CHECK(kinds.template_of(line.titled()));
  }
  CHECK(kinds.size() < 10);
}

TEST_CASE("A template that starts after a long flood is still learnt") {
  Author author;
  KindLearner learner;
  for (int i = 0; i < 15'000; ++i) learner.add({.title = author.words(4)});
  for (const Line& line : author.lines({"Welcome mail sent to % at %"}, 3000))
    learner.add(line.titled());
  CHECK(pattern_of(learner.kinds(), author.line("Welcome mail sent to % at %")) ==
        "Welcome mail sent to * at *");
}

TEST_CASE("Of 5,000 types, the largest get kinds although they come late") {
  const std::string padding(GENERATE(0U, 200U), 'x');
  Author author;
  KindLearner learner;
  for (int i = 0; i < 5000; ++i) {
    const std::string title = author.words(30);
    const std::string type = padding + std::to_string(i);
    for (int repeat = 0; repeat < 3; ++repeat) learner.add({.type = type, .title = title});
    if (i > 4000) learner.add({.type = "large", .title = "Queue is full"});
    if (i == 2500) learner.add({.type = "fire", .is_severe = true});
  }
  check_bounds(learner);
  const Kinds kinds = learner.kinds();
  CHECK(pattern_of(kinds, {.title = "Queue is full", .type = "large"}) == "Queue is full");
  CHECK(kinds.kind_of({.type = "fire"}));
}

TEST_CASE("Only the start of a long title counts") {
  Author author;
  const std::string start = author.words(40);
  check_grouping({{.title = start + " 1 " + author.words(500), .label = "long"},
                  {.title = start + " 2 " + author.words(900), .label = "long"},
                  {.title = "Error: 1" + std::string(5000, 'z'), .label = "blob"},
                  {.title = "Error: out of memory", .label = "memory"}});
}

TEST_CASE("Any bytes give a pattern that is short, whole UTF-8 and fits its title") {
  const Texts pieces = {"a",   "Word", "7",  " ",  ".",        "-",     "'",           "/",
                        "://", "*",    "…",  "(",  ")",        ":",     "é",           "漢",
                        "ก",   "ั",     "「", "」", "\xe6\xbc", "\xff",  "\n",          "KB",
                        "😀",  "ff",   "_",  "년", "May",      "=====", "\xed\xa0\x80"};
  Author author;
  for (int i = 0; i < 4000; ++i) {
    Line line{.actor = i % 2 == 0 ? "Word" : ""};
    for (std::size_t n = author.below(i % 8 == 0 ? 600 : 12); n > 0; --n) {
      line.title += author.one_of(pieces);
    }
    const Kinds kinds = kinds_of({line});
    const std::string pattern = kinds.pattern(0);
    CAPTURE(line.title, pattern);
    std::ptrdiff_t owed_bytes = 0;
    bool is_whole = true;
    for (const char byte : pattern) {
      const int ones = std::countl_one(static_cast<unsigned char>(byte));
      is_whole = is_whole && (ones == 1) == (owed_bytes > 0) && ones <= 4;
      owed_bytes = ones == 1 ? owed_bytes - 1 : std::max(ones - 1, 0);
    }
    REQUIRE((is_whole && owed_bytes == 0 && pattern.size() <= 300));
    REQUIRE(pattern.find("\xed\xa0") == std::string::npos);
    REQUIRE(kinds.template_of(line.titled()) == 0U);
    REQUIRE(fits_pattern(pattern, line.titled()));
  }
}

TEST_CASE("Storing, reloading and asking for kinds on the way change nothing") {
  Author author;
  Lines lines = author.lines(kLogForms, 9000);
  for (Line& line : lines) {
    const std::size_t dice = author.below(10);
    if (dice < 4) line = {.title = author.chat(), .type = "chat", .is_severe = dice == 0};
    if (dice == 4) line.type = author.word();
  }
  KindLearner straight = learner_of(lines);
  KindLearner paged;
  for (const Line& line : lines) {
    paged.add(line.titled());
    if (author.below(700) != 0) continue;
    CHECK(paged.kinds().size() > 0);
    paged = loaded<KindLearner>(stored(paged)).value();
  }
  CHECK((stored(paged) == stored(straight)));

  Kinds kinds = straight.kinds();
  Kinds paged_kinds = paged.kinds();
  CHECK((stored(paged_kinds) == stored(kinds)));
  const Kinds reloaded = loaded<Kinds>(stored(kinds)).value();
  CHECK(std::ranges::all_of(lines, [&](const Line& line) {
    return reloaded.kind_of(line.titled()) == kinds.kind_of(line.titled());
  }));
}

TEST_CASE("A few titles are stored in a few hundred bytes") {
  KindLearner learner = learner_of(Author().lines(kLogForms, 4));
  CHECK(stored(learner).size() < 400);
  CHECK(KindLearner().kinds().size() == 0);
  CHECK_FALSE(Kinds().kind_of(kDiskFailed.titled()));
}

TEST_CASE("A damaged learner is refused, or else safe to use") {
  Author author;
  Lines lines = author.lines(kLogForms, 40);
  lines.push_back({.title = "田中さんが共有しました", .type = "share"});
  KindLearner whole = learner_of(lines);
  const std::string bytes = stored(whole);
  std::size_t refused = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] = static_cast<char>(author.below(i % 2 == 0 ? 256 : 8));
    auto learner = loaded<KindLearner>(damaged);
    if (!learner) {
      ++refused;
      continue;
    }
    learner->add(kDiskFailed.titled());
    const Kinds kinds = learner->kinds();
    REQUIRE(kinds.kind_of(kDiskFailed.titled()).value_or(kinds.size()) < kinds.size());
  }
  CHECK(refused > 0);
}

}  // namespace
}  // namespace sumbucket
