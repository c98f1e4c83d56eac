#include <algorithm>
#include <utility>

#include "actors/account/choice/modes.h"
#include "actors/account/destination/growing.h"
#include "actors/account/memory/looking.h"
#include "actors/account/memory/memories.h"
#include "actors/account/send/send.h"
#include "actors/account/wait/waiting.h"

namespace sumbucket {
namespace {

// These bound the memory of one turn. What is left is due at once, in the next.
constexpr std::size_t kMaxLeasesPerTurn = 4;
constexpr std::uint64_t kMaxBytesReadPerTurn = 2 * kPageBytes + kPageBytes / 2;

// The finished digest; none while there is more to read, or the store is not `ok`.
std::optional<Digest> continue_digest(Turn& turn, OutboxEntry& entry, const Email& email) {
  const Key key = key_of(kDigestSpace, entry.email);
  std::optional<Digest> digest;
  if (entry.has_digest) digest = turn.store.expect<Digest>(key);
  const Lane& lane = turn.head.lanes[entry.lane];
  if (!turn.store.ok() || !look_before_sending(turn, lane, email.events.end)) return std::nullopt;
  Recollection recollection = recollect(turn, lane, email.oldest_ms, email.newest_ms);
  if (!turn.store.ok()) return std::nullopt;
  if (!digest || !digest->is_resumable() || digest->events.first != email.events.first) {
    digest = Digest::of(email.events, email.oldest_ms, email.newest_ms);
    digest->totals = email.dropped.totals;
  }
  digest_page(turn.store, *digest, email.count == 1, recollection);
  if (!turn.store.ok()) return std::nullopt;
  if (digest->is_done) return digest;
  turn.store.put(key, *digest);
  entry.has_digest = true;
  return std::nullopt;
}

void take_summary(Email& email, const Digest& digest) {
  email.totals = digest.totals;
  if (digest.oldest_ms == kNever) return;
  // Cancelling can narrow the span. The times of dropped events are known only from the bucket.
  if (email.dropped.count == 0) email.oldest_ms = digest.oldest_ms;
  email.newest_ms = digest.newest_ms;
}

// From cleared to frozen. It stays cleared while it needs reading or rendering, and is open again,
// with `error`, if that fails.
SendState freeze(Turn& turn, OutboxEntry& entry, Email& email,
                 std::span<const Rendering> renderings, Progress& progress, std::string& error) {
  const std::string& address = turn.head.destination_of(entry).address;
  const Stamps stamps = turn.stamps();
  if (!email.frozen.empty() && email.address == address && !needs_new_sender(entry, stamps))
    return SendState::kFrozen;
  std::optional<Email> item = grown_item(turn, email);
  Email& shown = item ? *item : email;
  const std::uint64_t number = item ? email.continues->number : entry.email;
  std::optional<Digest> digest = continue_digest(turn, entry, shown);
  if (!digest) {
    progress.is_reading = turn.store.ok();
    return SendState::kCleared;
  }
  take_summary(shown, *digest);
  ++email.edition;
  email.totals = digest->totals;
  email.address = shown.address = address;
  const auto rendering = std::ranges::find(renderings, number, &Rendering::number);
  if (rendering == renderings.end()) {
    if (turn.settings(email.stream).handling.threads == 0) digest->thread = {};
    if (!email.secret.empty() && !digest->first.empty()) digest->first.front().json = email.secret;
    const Lane& lane = turn.head.lanes[entry.lane];
    progress.drafts.push_back(draft_of(turn, lane.slot, number, shown, std::move(*digest)));
    describe_categories(turn, lane, progress.drafts.back());
    return SendState::kCleared;
  }
  error = rendering->error;
  if (!error.empty()) return SendState::kOpen;
  email.frozen = rendering->frozen;
  email.warning = rendering->warning;
  entry.stamps.sender = stamps.sender;
  if (!email.warning.empty()) turn.note_error(email.warning);
  if (shown.count > 1) {
    turn.store.put(key_of(kKindTableSpace, entry.email), digest->kinds);
    email.has_kinds = true;
  }
  turn.store.put(email_key(entry.email), email);
  if (std::exchange(entry.has_digest, false)) turn.store.erase(key_of(kDigestSpace, entry.email));
  return SendState::kFrozen;
}

// Takes a cleared email as far as it can go in this turn.
void advance(Turn& turn, OutboxEntry& entry, std::uint32_t provider,
             std::span<const Rendering> renderings, Progress& progress) {
  entry.stamps.mailer = turn.deployment.stamps.mailer;
  std::string error;
  std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email));
  if (email && freeze(turn, entry, *email, renderings, progress, error) == SendState::kFrozen) {
    lease(entry, turn.now_ms, turn.lease_ms, provider);
    turn.head.served_ms = turn.now_ms;
    progress.leased.push_back({entry.email, entry.attempts, std::move(email->frozen)});
  }
  // One damaged email stays visible and pending, and delays no other stream.
  if (std::optional<Fault> fault = turn.store.take_fault()) error = std::move(fault->message);
  if (error.empty()) return;
  ++entry.attempts;
  retry_later(turn, entry, {.result = Outcome::Result::kRetry, .text = std::move(error)});
}

void advance_all_due(Turn& turn, std::uint32_t slot, std::span<const Rendering> renderings,
                     Progress& progress) {
  close_due_buckets(turn);
  std::size_t taken = 0;
  std::uint64_t bytes = 0;
  for (const bool is_for_urgent : {true, false}) {
    for (OutboxEntry& entry : turn.head.outbox) {
      const Lane& lane = turn.head.lanes[entry.lane];
      const std::uint64_t page_bytes = std::min<std::uint64_t>(entry.detail_bytes, kPageBytes);
      if (lane.slot != slot || lane.is_urgent() != is_for_urgent ||
          state_of(turn, entry) != SendState::kDue || bytes + page_bytes > kMaxBytesReadPerTurn ||
          !may_start_send(turn, lane) || ++taken > kMaxLeasesPerTurn)
        continue;
      bytes += page_bytes;
      advance(turn, entry, 0, renderings, progress);
      turn.send_room -= std::min(turn.send_room, 1U);
      turn.urgent_room -= std::min(turn.urgent_room, 1U);
    }
  }
}

}  // namespace

SendState state_of(const Turn& turn, const OutboxEntry& entry) {
  if (!entry.is_at_rest(turn.now_ms)) return SendState::kLeased;
  const Wait last = later(own_wait(turn, entry), shared_wait(turn, turn.head.lanes[entry.lane]));
  return last.until_ms <= turn.now_ms ? SendState::kDue : SendState::kOpen;
}

Draft draft_of(const Turn& turn, std::uint32_t slot, std::uint64_t number, Email email,
               Digest digest) {
  return {number, std::move(email), std::move(digest), turn.recipient(slot),
          turn.channel(slot).uses_mailers ? "" : turn.head.destinations[slot].endpoint.channel};
}

Progress use_permit(Turn& turn, const Sending& send, std::span<const Rendering> renderings) {
  Progress progress;
  Destination& destination = turn.head.destinations[send.slot];
  destination.waits.end(Reason::kSending);
  const std::optional<NextSend> next = due_send(turn, reader_bit(send.slot));
  if (!next || send.address != destination.address) return progress;
  if (!turn.is_paced(send.slot)) {
    advance_all_due(turn, send.slot, renderings, progress);
  } else if (send.permit.ticket) {
    destination.wait_for(*send.permit.ticket);
  } else {
    const bool is_urgent = turn.head.lanes[next->lane].is_urgent();
    destination.waits.end(Reason::kRateLimit, Wait::scope_of(is_urgent));
    if (!is_urgent) destination.rank = Ticket::Rank::kNew;
    if (next->is_bucket) close_bucket(turn, next->lane);
    if (OutboxEntry* entry = first_due_entry(turn, next->lane))
      advance(turn, *entry, send.permit.provider, renderings, progress);
  }
  return progress;
}

void renew_lease(Turn& turn, std::uint64_t number, std::uint32_t attempt) {
  OutboxEntry* entry = find_entry(turn.head.outbox, number);
  if (entry != nullptr && entry->leased && entry->attempts == attempt) {
    entry->due_ms = turn.now_ms + turn.lease_ms;
  }
}

}  // namespace sumbucket
