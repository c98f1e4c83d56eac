#include "capacity/votes.h"

#include <algorithm>

namespace sumbucket::capacity {

void Votes::add(double value) {
  sorted_.push_back(value);
  const auto place = std::upper_bound(sorted_.begin(), sorted_.end() - 1, value);
  std::copy_backward(place, sorted_.end() - 1, sorted_.end());
  *place = value;
}

void Votes::remove(double value) { sorted_.erase(std::ranges::lower_bound(sorted_, value)); }

double Votes::median_or(double fallback) const {
  return sorted_.empty() ? fallback : (sorted_[size() / 2] + sorted_[(size() - 1) / 2]) / 2;
}

double Votes::rarely_passed_or(double risk, double fallback) const {
  if (sorted_.empty()) return fallback;
  const auto from_top = static_cast<std::size_t>(risk * static_cast<double>(size() + 1));
  return sorted_[size() - std::clamp<std::size_t>(from_top, 1, size())];
}

}  // namespace sumbucket::capacity
