#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "base/time.h"
#include "replay/trace.h"

namespace sumbucket::synthetic {

// The standard distributions differ between libraries; these draw alike everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  double exponential(double mean) { return -mean * std::log(1 - uniform()); }

 private:
  std::mt19937_64 engine_;
};

// Draws the gap, in seconds, before an account's event of the given index.
using Pattern = std::function<double(Random&, int index)>;

inline Pattern poisson(double mean_s) {
  return [=](Random& random, int) { return random.exponential(mean_s); };
}

// Each gap is off by up to 1%.
inline Pattern periodic(double period_s) {
  return [=](Random& random, int) { return period_s * (0.99 + 0.02 * random.uniform()); };
}

// Bursts of `mean_size` events on average, with random gaps inside and between them.
inline Pattern bursts(double mean_size, double inside_s, double between_s) {
  return [=](Random& random, int) {
    return random.exponential(random.uniform() * mean_size < 1 ? between_s : inside_s);
  };
}

// A check that fails, recovers `down_s` later, and fails again after `up_s`, each give or take 20%.
inline Pattern flapping(double down_s, double up_s) {
  return [=](Random& random, int index) {
    return (index % 2 == 1 ? down_s : up_s) * (0.8 + 0.4 * random.uniform());
  };
}

inline Trace generate(const Pattern& pattern, std::uint32_t accounts, int events_each,
                      std::uint64_t seed) {
  Random random(seed);
  std::vector<Trace::Event> events;
  for (std::uint32_t account = 0; account < accounts; ++account) {
    double at_s = 0;
    for (int index = 0; index < events_each; ++index) {
      at_s += pattern(random, index);
      events.push_back({std::llround(at_s * kSecondMs), account});
    }
  }
  return Trace(events);
}

struct NamedPattern {
  std::string name;
  Pattern pattern;
};

// A spread of each kind of traffic, with every duration multiplied by `stretch`.
inline std::vector<NamedPattern> assortment(double stretch) {
  const auto text = [&](double s) { return std::to_string(std::lround(s * stretch)) + "s"; };
  std::vector<NamedPattern> all;
  for (const double s : {2, 10, 30, 60, 120, 200, 300, 500, 1000, 3000}) {
    all.push_back({"poisson " + text(s), poisson(s * stretch)});
  }
  for (const double s : {3, 7, 15, 30, 60, 100, 180, 250, 300, 400, 600}) {
    all.push_back({"periodic " + text(s), periodic(s * stretch)});
  }
  for (const int size : {3, 30}) {
    for (const double inside_s : {1, 10, 60}) {
      for (const double between_s : {600, 7200}) {
        all.push_back({"bursts of " + std::to_string(size) + ", " + text(inside_s) + " inside, " +
                           text(between_s) + " between",
                       bursts(size, inside_s * stretch, between_s * stretch)});
      }
    }
  }
  for (const double down_s : {5, 60}) {
    for (const double up_s : {120, 450, 700, 2000}) {
      all.push_back({"flapping " + text(down_s) + " down, " + text(up_s) + " up",
                     flapping(down_s * stretch, up_s * stretch)});
    }
  }
  return all;
}

}  // namespace sumbucket::synthetic
