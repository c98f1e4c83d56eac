#pragma once

#include <cstddef>
#include <vector>

namespace sumbucket::capacity {

// Values kept in order, for the medians and quantiles that outliers cannot move.
class Votes {
 public:
  void add(double value);
  // `value` must have been added.
  void remove(double value);

  std::size_t size() const { return sorted_.size(); }
  double median_or(double fallback) const;
  // The least value that one more like these passes with a chance of at most `risk`; the highest,
  // while there are too few to tell.
  double rarely_passed_or(double risk, double fallback) const;

 private:
  std::vector<double> sorted_;
};

}  // namespace sumbucket::capacity
