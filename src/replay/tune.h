#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "base/time.h"
#include "policy/policy_settings.h"
#include "replay/trace.h"

namespace sumbucket {

// Each part of the trace needs this many arrivals that the policy decides on: those that follow
// another of their account within kQuietMs.
inline constexpr std::uint64_t kMinTuningDecisions = 50;

enum class TuneOutcome : std::uint8_t {
  kImproved,       // `policy` has the fitted values.
  kNoGain,         // They did no better on the part set aside, so `policy` is unchanged.
  kTooLittleData,  // A part has under kMinTuningDecisions. `policy` is unchanged; no ratio is set.
};

constexpr std::array<std::string_view, 3> names_of(TuneOutcome /*outcome*/) {
  return {"improved", "no-gain", "too-little-data"};
}

// One side of the split. Ratios are costs over the optimum's.
struct TunedPart {
  std::uint64_t events = 0;
  std::uint64_t decisions = 0;
  double ratio_before = 0;
  double ratio_after = 0;  // With the fitted values, whether or not they were kept.

  void fields(auto& field) {
    field("events", events);
    field("decisions", decisions);
    field("costRatioBefore", ratio_before);
    field("costRatioAfter", ratio_after);
  }
};

struct Tuning {
  TuneOutcome outcome = TuneOutcome::kTooLittleData;
  Policy policy;        // The settings to use.
  Millis split_ms = 0;  // Arrivals from this time on were set aside.
  TunedPart fitted;
  TunedPart set_aside;

  void fields(auto& field) {
    PolicyChanges settings = values_of(policy);
    field("outcome", outcome);
    field("policy", dictionary(settings));
    field("splitTime", in_seconds(split_ms));
    field("decisionsNeeded", kMinTuningDecisions);
    field("fitted", fitted);
    field("heldBack", set_aside);
  }
};

// Told after each replay how many are done. The last call has `done == total`.
using TuneProgress = std::function<void(std::size_t done, std::size_t total)>;

// Fits kTunables, within their ranges, to the earlier 70% of the trace's decisions and checks them
// on the rest. The other settings of `start` are preferences, and stay as they are.
Tuning tune(const Trace& trace, const Policy& start, const TuneProgress& on_progress = {});

}  // namespace sumbucket
