#include "replay/titles.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "recap/memory/lookout.h"

namespace sumbucket {
namespace {

using Rows = std::span<const std::uint32_t>;

std::vector<std::uint32_t> by_account_and_time(std::span<const Trace::Event> events) {
  std::vector<std::uint32_t> rows(events.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto is_before = [&](std::uint32_t one, std::uint32_t other) {
    return std::tie(events[one].account, events[one].at_ms, one) <
           std::tie(events[other].account, events[other].at_ms, other);
  };
  // A heap sort, which is far less code than std::sort.
  if (!std::ranges::is_sorted(rows, is_before))
    std::ranges::partial_sort(rows, rows.end(), is_before);
  return rows;
}

// Takes the first account's rows off the front.
Rows take_account(std::span<const Trace::Event> events, Rows& rows) {
  std::size_t size = 0;
  while (size < rows.size() && events[rows[size]].account == events[rows.front()].account) ++size;
  const Rows own = rows.first(size);
  rows = rows.subspan(size);
  return own;
}

// One account's looks. What counts as told depends on when its emails go, so it sends those too.
class Looks {
 public:
  Looks(std::span<Trace::Event> events, const TitleOf& titled, const Policy& policy, Rows rows)
      : events_(events), titled_(titled), policy_(policy), rows_(rows) {}

  // Stops once it has sent that many.
  void run(std::size_t emails = SIZE_MAX) {
    while (true) {
      const Millis at_ms = next_ < rows_.size() ? event_at(next_).at_ms : kNever;
      if (lookout_.look_ms <= at_ms && lookout_.look_ms < stream_.bucket.due_ms)
        look(lookout_.look_ms);
      if (stream_.bucket.count > 0 && is_due(stream_, at_ms)) {
        const Millis sent_ms = close(stream_, stream_.bucket.due_ms).due_ms;
        if (lookout_.first_unread) look(sent_ms);
        if (--emails == 0) return;
      }
      if (at_ms == kNever) return;
      take_arrival(at_ms);
    }
  }

  Memory memory;
  std::vector<TraceNews> news;

 private:
  Trace::Event& event_at(std::size_t place) const { return events_[rows_[place]]; }

  void take_arrival(Millis at_ms) {
    const std::size_t first = next_;
    const bool is_ready = lookout_.is_ready(at_ms, stream_.bucket.count == 0);
    Arrival arrival{at_ms, 0};
    for (; next_ < rows_.size() && event_at(next_).at_ms == at_ms; ++next_)
      join(arrival, event_at(next_).type_hash);
    arrive(stream_, arrival, policy_);
    lookout_.put_off(first, at_ms, stream_, policy_);
    if (is_ready && Lookout::is_pressing(arrival.count, stream_, at_ms)) look(at_ms);
  }

  void look(Millis now_ms) {
    for (std::size_t first = lookout_.first_unread.value_or(next_); first < next_;) {
      std::vector<Observation> page;
      for (std::size_t place = first; place < next_; ++place) {
        const Millis at_ms = event_at(place).at_ms;
        // A request is not split, and fills at most two pages.
        const std::size_t pages = !page.empty() && page.back().at_ms == at_ms ? 2 : 1;
        if (page.size() >= pages * Memory::kEventsPerLook) break;
        page.emplace_back(titled_(rows_[place])).at_ms = at_ms;
      }
      OpenBuckets buckets;
      buckets.add(kEmailSlot, stream_);
      for (const Judgement& judgement : memory.look(page, buckets, now_ms))
        take_judgement(first++, judgement, now_ms);
    }
    lookout_.note_look(now_ms);
  }

  void take_judgement(std::size_t place, const Judgement& judgement, Millis now_ms) {
    if (judgement.news) news.push_back({now_ms, rows_[place], *judgement.news});
    if (stream_.bucket.count == 0) return;
    Trace::Event& event = event_at(place);
    event.finding = judgement.finding(kEmailSlot, policy_);
    event.found_after_ms = static_cast<std::uint16_t>(now_ms - event.at_ms);
    finding_ = finding_ | event.finding;
    if (place + 1 == next_ || event_at(place + 1).at_ms != event.at_ms)
      heed(stream_, std::exchange(finding_, {}), event.at_ms, now_ms, policy_);
  }

  std::span<Trace::Event> events_;
  const TitleOf& titled_;
  const Policy& policy_;
  Rows rows_;
  std::size_t next_ = 0;
  Stream stream_;
  Lookout lookout_;
  Finding finding_;  // Of the arrival that is being judged.
};

}  // namespace

std::vector<std::uint32_t> kinds_of(std::span<const Trace::Event> events, const TitleOf& titled) {
  const std::vector<std::uint32_t> sorted = by_account_and_time(events);
  std::vector<std::uint32_t> numbers(events.size());
  std::uint32_t first_number = 1;
  for (Rows rest = sorted; !rest.empty();) {
    const Rows rows = take_account(events, rest);
    KindLearner learner;
    for (const std::uint32_t row : rows) learner.add(titled(row).titled);
    const Kinds kinds = learner.kinds();
    for (const std::uint32_t row : rows) {
      if (const std::optional<std::uint32_t> kind = kinds.kind_of(titled(row).titled))
        numbers[row] = first_number + *kind;
    }
    first_number += kinds.size();
  }
  return numbers;
}

std::vector<TraceNews> look_through(std::span<Trace::Event> events, const TitleOf& titled,
                                    const Policy& policy) {
  const std::vector<std::uint32_t> sorted = by_account_and_time(events);
  std::vector<TraceNews> news;
  for (Rows rest = sorted; !rest.empty();) {
    Looks looks(events, titled, policy, take_account(events, rest));
    looks.run();
    news.insert(news.end(), looks.news.begin(), looks.news.end());
  }
  return news;
}

Memory memory_at(std::span<Trace::Event> events, const TitleOf& titled, const Policy& policy,
                 std::size_t email) {
  const std::vector<std::uint32_t> sorted = by_account_and_time(events);
  Rows rest = sorted;
  Looks looks(events, titled, policy, take_account(events, rest));
  looks.run(email);
  return std::move(looks.memory);
}

}  // namespace sumbucket
