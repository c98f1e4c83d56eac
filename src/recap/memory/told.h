#pragma once

#include <array>

#include "ledger/event_log.h"

namespace sumbucket {

// In how many earlier messages something has been, up to three, for each destination.
class Told {
 public:
  static constexpr Readers kEveryone = (1U << kSlots) - 1;

  void add(Readers readers) {
    times_[2] |= times_[1] & readers;
    times_[1] |= times_[0] & readers;
    times_[0] |= readers;
  }
  void merge(const Told& other) {
    for (std::size_t i = 0; i < times_.size(); ++i) times_[i] |= other.times_[i];
  }
  Readers once() const { return times_[0]; }
  Readers thrice() const { return times_[2]; }

  void fields(auto& field) { field(1, times_); }

 private:
  std::array<Readers, 3> times_{};
};

}  // namespace sumbucket
