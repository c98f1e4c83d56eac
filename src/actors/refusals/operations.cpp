// One source's refused deliveries, and the last that it accepted. Calls that did not prove their
// sender are kept apart, one entry for each cause, so that they can neither push out a real
// delivery nor cause many writes.
#include "actors/engine.h"
#include "storage/bare_record.h"

namespace sumbucket {
namespace {

constexpr std::size_t kKeptRefusals = 200;
constexpr std::size_t kKeptCauses = 20;
constexpr std::size_t kUnverifiedPerMinute = 20;

// A cause of refusal, and when it came up.
struct Refusal {
  Millis first_ms = 0;
  Millis last_ms = 0;
  std::uint32_t attempts = 0;
  std::string code;
  std::string detail;
  std::optional<std::string> delivery;  // The sender's id for it.

  void fields(auto& field) {
    field(1, "firstAt", instant(first_ms));
    field(2, "lastAt", instant(last_ms));
    field(3, "attempts", defaulted(attempts));
    field(4, "code", code);
    field(5, "detail", detail);
    field(6, "delivery", delivery);
  }
};

struct RefusedDelivery : Refusal {
  std::uint32_t events = 0;
  std::optional<std::string> title;
  std::string excerpt;

  void fields(auto& field) {
    Refusal::fields(field);
    field(16, "events", events);
    field(17, "title", title);
    field(18, "excerpt", excerpt);
  }
};

struct SourceCall {
  Millis at_ms = 0;
  std::optional<std::string> delivery;

  void fields(auto& field) {
    field(1, "at", instant(at_ms));
    field(2, "delivery", delivery);
  }
};

struct UnverifiedCause : Refusal {
  std::vector<SourceCall> calls;  // Newest first.

  void fields(auto& field) {
    Refusal::fields(field);
    field(16, "calls", defaulted(calls));
  }
};

struct AcceptedDelivery : SourceCall {
  std::uint32_t accepted = 0;
  std::uint32_t duplicates = 0;
  std::uint32_t ignored = 0;

  void fields(auto& field) {
    SourceCall::fields(field);
    field(16, "accepted", accepted);
    field(17, "duplicates", duplicates);
    field(18, "ignored", ignored);
  }
};

struct SourceRefusals : ActorHead {
  static constexpr std::string_view kClassName = "refusals";

  std::vector<RefusedDelivery> refusals;  // Newest first, as is `unverified`.
  std::uint64_t dropped = 0;
  std::vector<UnverifiedCause> unverified;
  std::optional<AcceptedDelivery> last_accepted;

  void fields(auto& field) {
    field(1, "refusals", refusals);
    field(2, "dropped", dropped);
    field(3, "unverified", unverified);
    field(4, "lastAccepted", last_accepted);
  }

  std::optional<Fault> read_bare(Key key, std::string_view bytes) {
    std::optional<Fault> fault = read_bare_json(key, bytes, "state", *this);
    // Release 0.1.0 stored only a cause's last call.
    for (UnverifiedCause& cause : unverified) {
      if (!cause.calls.empty()) continue;
      cause.attempts = 1;
      cause.calls.push_back({cause.last_ms, cause.delivery});
    }
    return fault;
  }
};

// No operation sees what is older than `retention`.
struct RefusalsTurn : TurnOn<SourceRefusals> {
  RefusalsTurn(const TurnInput& input, RecallCache& cache) : TurnOn(input, cache) {
    const Millis cutoff_ms = now_ms - retention_ms;
    const auto has_lapsed = [&](const Refusal& refusal) { return refusal.last_ms <= cutoff_ms; };
    std::erase_if(head.refusals, has_lapsed);
    std::erase_if(head.unverified, has_lapsed);
    if (head.refusals.empty()) head.dropped = 0;
    if (head.last_accepted && head.last_accepted->at_ms <= cutoff_ms) head.last_accepted.reset();
  }
};

// It wakes for the first entry to lapse: an excerpt must not outstay `retention` on disk.
Commit commit(RefusalsTurn& turn) {
  SourceRefusals& head = turn.head;
  Millis oldest_ms = head.last_accepted ? head.last_accepted->at_ms : kNever;
  for (const Refusal& each : head.refusals) oldest_ms = std::min(oldest_ms, each.last_ms);
  for (const Refusal& each : head.unverified) oldest_ms = std::min(oldest_ms, each.last_ms);
  if (oldest_ms == kNever) return {};
  return {.head = encode(kHeadKey, head), .wake_ms = oldest_ms + turn.retention_ms};
}

// Puts `entry` first, as a repeat of `earlier` unless that is the list's end.
template <class Entry>
void put_first(std::vector<Entry>& entries, typename std::vector<Entry>::iterator earlier,
               Entry& entry, Millis now_ms) {
  const bool is_repeat = earlier != entries.end();
  entry.first_ms = is_repeat ? earlier->first_ms : now_ms;
  entry.last_ms = now_ms;
  entry.attempts = is_repeat ? earlier->attempts + 1 : 1;
  if (is_repeat) entries.erase(earlier);
  entries.insert(entries.begin(), std::move(entry));
}

void on_add(RefusalsTurn& turn, Context& /*context*/, RefusedDelivery& refusal) {
  std::vector<RefusedDelivery>& refusals = turn.head.refusals;
  const auto earlier = std::ranges::find_if(refusals, [&](const RefusedDelivery& other) {
    return other.delivery == refusal.delivery && other.detail == refusal.detail &&
           other.excerpt == refusal.excerpt;
  });
  put_first(refusals, earlier, refusal, turn.now_ms);
  for (; refusals.size() > kKeptRefusals; refusals.pop_back()) ++turn.head.dropped;
}

void on_add_unverified(RefusalsTurn& turn, Context& /*context*/, UnverifiedCause& cause) {
  std::vector<UnverifiedCause>& causes = turn.head.unverified;
  const auto earlier = std::ranges::find(causes, cause.detail, &Refusal::detail);
  if (earlier != causes.end()) cause.calls = earlier->calls;
  // A minute's worth is kept, so the oldest tells whether this minute is full.
  if (cause.calls.size() >= kUnverifiedPerMinute) {
    turn.changes_nothing = turn.now_ms - cause.calls.back().at_ms < kMinuteMs;
    if (turn.changes_nothing) return;
    cause.calls.pop_back();
  }
  cause.calls.insert(cause.calls.begin(), {turn.now_ms, cause.delivery});
  put_first(causes, earlier, cause, turn.now_ms);
  if (causes.size() > kKeptCauses) causes.pop_back();
}

void on_add_accepted(RefusalsTurn& turn, Context& /*context*/, AcceptedDelivery& delivery) {
  delivery.at_ms = turn.now_ms;
  turn.head.last_accepted = std::move(delivery);
}

SourceRefusals on_list(RefusalsTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return std::move(turn.head);
}

void on_clear(RefusalsTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.head.refusals.clear();
  turn.head.dropped = 0;
  turn.head.unverified.clear();
}

constexpr std::array kRefusalsOperations{
    operation<on_add>("add", Access::kWrite),
    operation<on_add_unverified>("addUnverified", Access::kWrite),
    operation<on_add_accepted>("addAccepted", Access::kWrite),
    operation<on_list>("list", Access::kRead),
    operation<on_clear>("clear", Access::kWrite),
    operation<just_commit<RefusalsTurn>>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kRefusalsClass{SourceRefusals::kClassName, kRefusalsOperations,
                                take_turn<RefusalsTurn>};

}  // namespace sumbucket
