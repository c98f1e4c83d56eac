// Fits the forecast's weights to trace files and to generated traffic, writes them as a header,
// and reports how they do on each trace with and without that trace in the fit.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "policy/linger.h"
#include "policy/stream.h"
#include "regression.h"
#include "replay/compare.h"
#include "replay/optimum.h"
#include "synthetic_traffic.h"
#include "trace_file.h"

namespace sumbucket {
namespace {

using Observations = std::vector<Observation>;

// The same traffic under other email costs looks like traffic of another speed.
struct Scale {
  Millis email_cost_ms;
  double weight;
};
constexpr std::array<Scale, 3> kScales{
    {{5 * kMinuteMs, 1}, {kMinuteMs, 0.25}, {20 * kMinuteMs, 0.25}}};

// A larger trace is sampled, which bounds the time and memory of a fit.
constexpr std::uint64_t kMostEventsSampled = 80'000;

// All the generated traffic together counts as this many trace files.
constexpr double kSyntheticWeight = 1;
constexpr std::uint32_t kSyntheticAccounts = 10;
constexpr int kSyntheticEventsEach = 300;

struct Source {
  std::string name;
  Trace trace;
  Observations observations;
};

// Returns whether the policy has a decision to make, as opposed to a promise to keep.
bool observe_as_stream(Pace& pace, const Arrival& arrival, const Policy& policy) {
  if (pace.seen && arrival.at_ms - pace.last_arrival_ms >= kForgetMs) pace = Pace{};
  observe(pace, arrival, policy);
  return pace.last_gap_ms < kQuietMs;
}

Millis gap_after_ms(std::span<const Arrival> arrivals, std::size_t i) {
  return i + 1 < arrivals.size() ? arrivals[i + 1].at_ms - arrivals[i].at_ms : kNever;
}

// Adds what followed each decision. A trace counts for its decisions per unit of cost, since
// that is how far they can move its ratio; the square root keeps a dense one from ruling the fit.
void collect(const Trace& trace, const Policy& policy, double weight, Observations& out) {
  const std::size_t first = out.size();
  const std::uint64_t stride = 1 + trace.event_count() / kMostEventsSampled;
  std::uint64_t decisions = 0;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    const std::span<const Arrival> arrivals = trace.arrivals(account);
    Pace pace;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if (!observe_as_stream(pace, arrivals[i], policy)) continue;
      if (decisions++ % stride != 0) continue;
      const Clues clues(pace, policy);
      const std::size_t gap_band = band_of(gap_after_ms(arrivals, i), policy.email_cost_ms);
      for (std::size_t band = 0; band <= gap_band && band < kBandCount; ++band) {
        out.push_back({band, clues.tempo(), clues.habit(band), band == gap_band});
      }
    }
  }
  Cuts cuts;
  double optimum = 0;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    cut_optimally(policy, trace.arrivals(account), cuts);
    optimum += cost_of(cuts, policy.email_cost_ms);
  }
  for (std::size_t i = first; i < out.size(); ++i) {
    out[i].weight =
        weight * static_cast<double>(stride) / std::sqrt(static_cast<double>(decisions) * optimum);
  }
}

Source read_source(const std::string& path) {
  Source source{std::filesystem::path(path).stem().string(), read_trace_file(path)};
  for (const Scale& scale : kScales) {
    collect(source.trace, {.email_cost_ms = scale.email_cost_ms}, scale.weight,
            source.observations);
  }
  return source;
}

Observations synthetic_observations() {
  Observations observations;
  std::uint64_t seed = 1;
  for (const double stretch : {0.8, 1.15}) {
    const auto patterns = synthetic::assortment(stretch);
    const double weight = kSyntheticWeight / 2 / static_cast<double>(patterns.size());
    for (const auto& [name, pattern] : patterns) {
      collect(synthetic::generate(pattern, kSyntheticAccounts, kSyntheticEventsEach, seed++), {},
              weight, observations);
    }
  }
  return observations;
}

ForecastWeights fit_without(const Source* left_out, std::span<const Source> sources) {
  Observations all = synthetic_observations();
  for (const Source& source : sources) {
    if (&source == left_out) continue;
    all.insert(all.end(), source.observations.begin(), source.observations.end());
  }
  return Regression::fit(all);
}

// What the linger rule would cost at the default settings with these weights, with no hourly
// ceiling.
double cost_with(const ForecastWeights& weights, const Trace& trace) {
  const Policy policy;
  Cuts cuts;
  for (std::size_t account = 0; account < trace.account_count(); ++account) {
    const std::span<const Arrival> arrivals = trace.arrivals(account);
    Pace pace;
    Millis opened_ms = kNever;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      opened_ms = std::min(opened_ms, arrivals[i].at_ms);
      const bool decides = observe_as_stream(pace, arrivals[i], policy);
      const Millis linger = decides ? linger_ms(pace, policy, opened_ms, weights) : 0;
      if (gap_after_ms(arrivals, i) < linger) continue;
      cuts.open({opened_ms, arrivals[i].at_ms + linger});
      opened_ms = kNever;
    }
  }
  return cost_of(cuts, policy.email_cost_ms);
}

void write_row(std::ostream& out, std::span<const float> row) {
  out << '{';
  for (std::size_t i = 0; i < row.size(); ++i) out << (i == 0 ? "" : ", ") << row[i] << 'F';
  out << "},\n";
}

void write_header(const std::string& path, const ForecastWeights& weights,
                  std::span<const Source> sources) {
  std::ofstream out(path);
  out << "// Generated by tools/fit_policy.cpp; do not edit. Fitted to generated traffic and:\n";
  for (const Source& source : sources) out << "//   " << source.name << '\n';
  out << std::fixed << std::setprecision(3)
      << "#pragma once\n\n#include \"policy/forecast.h\"\n\nnamespace sumbucket {\n\n"
         "// clang-format off\ninline constexpr ForecastWeights kFittedWeights{\n    .tempo = {{\n";
  for (const Tempo& row : weights.tempo) write_row(out << "        ", row);
  write_row(out << "    }},\n    .habit = ", weights.habit);
  out << "};\n// clang-format on\n\n}  // namespace sumbucket\n";
  if (!out.flush()) throw std::runtime_error(path + ": cannot write");
}

void report_traces(const ForecastWeights& weights, std::span<const Source> sources) {
  std::printf("%-44s %9s %9s %9s\n", "Cost over the optimum's", "fitted", "left out", "best peer");
  for (const Source& source : sources) {
    const Comparison others = compare(source.trace, {});
    const ForecastWeights blind = fit_without(&source, sources);
    std::printf("%-44s %9.3f %9.3f %9.3f\n", source.name.c_str(),
                cost_with(weights, source.trace) / others.optimum.cost,
                cost_with(blind, source.trace) / others.optimum.cost,
                others.best_tuned_peer.cost_ratio);
  }
}

// These have other seeds and durations than the generated traffic in the fit.
void report_synthetic(const ForecastWeights& weights) {
  std::printf("\n%-44s %9s %9s %9s\n", "Generated traffic", "ours", "Sentry", "best peer");
  std::uint64_t seed = 1000;
  for (const auto& [name, pattern] : synthetic::assortment(1)) {
    const Trace trace = synthetic::generate(pattern, kSyntheticAccounts, 1000, seed++);
    const Comparison others = compare(trace, {});
    std::printf("%-44s %9.3f %9.3f %9.3f\n", name.c_str(),
                cost_with(weights, trace) / others.optimum.cost, others.peers.back().cost_ratio,
                others.best_tuned_peer.cost_ratio);
  }
}

}  // namespace
}  // namespace sumbucket

int main(int argc, char** argv) {
  using namespace sumbucket;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 2 || !arguments[0].ends_with(".h")) {
    std::fputs("Usage: fit_policy src/policy/fitted.h TRACE.csv...\n", stderr);
    return 2;
  }
  try {
    std::vector<Source> sources;
    for (const std::string& path : std::span(arguments).subspan(1)) {
      sources.push_back(read_source(path));
    }
    const ForecastWeights weights = fit_without(nullptr, sources);
    write_header(arguments[0], weights, sources);
    report_traces(weights, sources);
    report_synthetic(weights);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fit_policy: %s\n", error.what());
    return 1;
  }
}
