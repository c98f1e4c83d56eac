#include "protocol.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "policy/policy_settings.h"

namespace sumbucket::wasi {
namespace {

constexpr std::string_view kTickPrefix = "tick ";
constexpr std::string_view kDefaultAccount = "default";
// As seconds this is past the year 5000, so a larger time is in some other unit.
constexpr double kSecondsLimit = 1e11;
constexpr std::array<std::pair<std::string_view, Millis>, 5> kDurationUnits{
    {{"ms", 1}, {"s", kSecondMs}, {"m", kMinuteMs}, {"h", kHourMs}, {"d", kDayMs}}};

// Removes and returns what comes before the first `separator`, or else all of `text`.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Plain decimals only: strtod by itself would also take "nan", "1e9" and hexadecimal.
std::optional<double> parse_decimal(std::string_view text) {
  if (text.empty() || text.find_first_not_of("-.0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string terminated(text);
  char* end = nullptr;
  const double value = std::strtod(terminated.c_str(), &end);
  return *end == '\0' ? std::optional(value) : std::nullopt;
}

std::optional<double> parse_duration_ms(std::string_view text) {
  for (const auto& [unit, unit_ms] : kDurationUnits) {
    if (!text.ends_with(unit)) continue;
    const std::optional<double> amount = parse_decimal(text.substr(0, text.size() - unit.size()));
    if (amount) return std::round(*amount * static_cast<double>(unit_ms));
  }
  return std::nullopt;
}

Input bad(std::string_view complaint) {
  return {.what = Input::What::kBad, .complaint = complaint};
}

Input with_time(std::string_view time, Input input) {
  const std::optional<double> seconds = parse_decimal(time);
  if (!seconds) return bad("the time must be a number of seconds, such as 1700000000.25");
  if (std::abs(*seconds) >= kSecondsLimit) return bad("the time is too large to be in seconds");
  // Halves go up, as they do in JavaScript's Math.round.
  input.at_ms = static_cast<Millis>(std::floor(*seconds * kSecondMs + 0.5));
  return input;
}

std::string setting_names() {
  std::string names;
  for (const PolicySetting& setting : kPolicySettings) {
    names.append(names.empty() ? "" : ", ").append(setting.name);
  }
  return names;
}

}  // namespace

Input parse_line(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  const bool is_header = line == "time" || line == "time,account" || line == "time,account,type";
  if (line.empty() || is_header) return {};
  if (line.starts_with(kTickPrefix)) {
    return with_time(line.substr(kTickPrefix.size()), {.what = Input::What::kTick});
  }

  const auto commas = std::count(line.begin(), line.end(), ',');
  if (commas > 2) return bad("expected TIME[,ACCOUNT[,TYPE]], but there are more fields");
  if (line.find('"') != std::string_view::npos) return bad("fields cannot be quoted");
  const std::string_view time = take_until(',', line);
  const std::string_view account = commas == 0 ? kDefaultAccount : take_until(',', line);
  if (account.empty()) return bad("the account is empty");
  return with_time(time, {.what = Input::What::kEvent, .account = account, .type = line});
}

std::optional<std::string> parse_policy(std::span<char* const> arguments, Policy& policy) {
  PolicyChanges changes;
  for (std::string_view text : arguments) {
    const std::string name(take_until('=', text));
    const auto setting = std::find_if(kPolicySettings.begin(), kPolicySettings.end(),
                                      [&](const PolicySetting& one) { return one.name == name; });
    if (setting == kPolicySettings.end()) {
      return name + " is not a setting; give NAME=VALUE for any of " + setting_names();
    }
    if (!setting->words.empty()) {
      const auto word = std::ranges::find(setting->words, text);
      if (word == setting->words.end()) return name + " cannot be " + std::string(text);
      changes.push_back({name, static_cast<double>(word - setting->words.begin())});
      continue;
    }
    const bool is_duration = setting->is_duration;
    const std::optional<double> value = is_duration ? parse_duration_ms(text) : parse_decimal(text);
    if (!value) {
      return name + " must be a " + (is_duration ? "duration such as 90s, 30m or 7d" : "number");
    }
    changes.push_back({name, value});
  }
  if (const std::optional<Fault> fault = check(policy, changes)) {
    return fault->field + " " + fault->message;
  }
  policy = changed(policy, changes);
  return std::nullopt;
}

std::string format_time(Millis at_ms) {
  const Millis size_ms = at_ms < 0 ? -at_ms : at_ms;
  std::string text = (at_ms < 0 ? "-" : "") + std::to_string(size_ms / kSecondMs);
  if (size_ms % kSecondMs == 0) return text;
  text += "." + std::to_string(kSecondMs + size_ms % kSecondMs).substr(1);
  text.erase(text.find_last_not_of('0') + 1);
  return text;
}

}  // namespace sumbucket::wasi
