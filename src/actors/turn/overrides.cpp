#include "actors/turn/overrides.h"

#include <algorithm>

namespace sumbucket {
namespace {

// Where `sumbucket tail` and OTLP sources post. A log's lines are seldom identical.
constexpr std::string_view kLogStream = "logs";

void apply(const Overrides& overrides, std::string_view stream, StreamSettings& settings) {
  const auto found = std::ranges::find(overrides, stream, &Override::stream);
  if (found == overrides.end()) return;
  settings.policy = changed(settings.policy, found->policy);
  for (const PolicyChange& change : found->handling) {
    for (const auto& [name, member] : kHandlingSettings) {
      if (name == change.name && change.value)
        settings.handling.*member = to_whole<std::int64_t>(*change.value);
    }
  }
}

}  // namespace

StreamSettings resolve(const Overrides& deployment, const PolicyChanges& tenant,
                       const Overrides& account, std::string_view stream) {
  StreamSettings settings;
  apply(deployment, "", settings);
  settings.policy = changed(settings.policy, tenant);
  apply(account, "", settings);
  if (stream.empty()) return settings;
  if (stream == kLogStream && settings.policy.repeats() == Repeats::kIdentical)
    settings.policy.repeats_word = static_cast<std::int64_t>(Repeats::kKind);
  apply(deployment, stream, settings);
  apply(account, stream, settings);
  return settings;
}

}  // namespace sumbucket
