#include "recap/gist.h"

#include <algorithm>

#include "base/text.h"

namespace sumbucket {
namespace {

constexpr std::size_t kJudgedBytes = 320;

// Stems, for the senders that give no level.
constexpr std::array<std::string_view, 22> kBadWords{
    "abort",     "cannot",   "corrupt",  "could not",     "crash", "critical",
    "denied",    "died",     "error",    "exception",     "fail",  "fatal",
    "lost",      "no route", "no space", "out of memory", "panic", "refus",
    "timed out", "timeout",  "unable",   "unreachable"};

}  // namespace

bool sounds_bad(std::string_view title) {
  std::string lower(title.substr(0, kJudgedBytes));
  std::ranges::transform(lower, lower.begin(), to_lower);
  return std::ranges::any_of(
      kBadWords, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

std::optional<Level> level_named(std::string_view word) {
  for (const auto& [known, level] : kLevelWords) {
    if (std::ranges::equal(word, known, {}, to_lower)) return level;
  }
  return std::nullopt;
}

Gist::Gist(std::string_view type, std::string_view json)
    : document_(json),
      level_(level_named(text("level"))),
      titled_{type,          text("title"),           text("actor"),
              text("group"), level_ >= Level::kError, text("body")} {}

}  // namespace sumbucket
