#pragma once

#include <cstdint>
#include <utility>

#include "actors/account/send/draft.h"
#include "base/time.h"
#include "ledger/event.h"
#include "recap/digest.h"

namespace sumbucket {

// Sums up the events of a replayed email, which were never stored, as the service would have.
class Drafter {
 public:
  Drafter(std::uint64_t count, Millis oldest_ms, Millis newest_ms);

  // Oldest first: all events are learnt, and then all are added, until it is done.
  void learn(const Event& event);
  void add(Millis at_ms, const Event& event);
  bool is_done() const { return digest_.is_done; }
  // The stream's memory as the email goes. Without it, nothing is news or routine.
  void recollect(Memory memory) { recollection_ = {std::move(memory), oldest_ms_, newest_ms_}; }

  // Its number and its reason are the replay's to give.
  Draft draft() const;

 private:
  std::uint64_t count_;
  Millis oldest_ms_;
  Millis newest_ms_;
  Digest digest_;
  ActorSet actors_;
  Recollection recollection_;
  std::uint64_t added_ = 0;
};

}  // namespace sumbucket
