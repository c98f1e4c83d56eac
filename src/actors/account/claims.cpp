#include "actors/account/claims.h"

#include <algorithm>

#include "actors/account/release.h"
#include "actors/account/sending.h"

namespace sumbucket {
namespace {

// These bound the memory of one turn. What is left is due at once, in the next.
constexpr std::size_t kMaxClaimsPerTurn = 4;
constexpr std::uint64_t kMaxBytesReadPerTurn = 2 * kPageBytes + kPageBytes / 2;

// The finished digest; none while there is more to read, or the store is not `ok`.
std::optional<Digest> continue_digest(Turn& turn, OutboxEntry& entry, const Email& email) {
  const Key key = key_of(kDigestSpace, entry.email);
  std::optional<Digest> digest;
  if (entry.has_digest) digest = turn.store.expect<Digest>(key);
  if (!turn.store.ok()) return std::nullopt;
  if (!digest || !digest->is_resumable()) {
    digest = Digest::of(email.events, email.oldest_ms, email.newest_ms);
    digest->totals = email.dropped.totals;
  }
  digest_page(turn.store, *digest, email.count == 1, email.news);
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

// Returns an error that keeps this one email from going now, or nothing.
std::string claim(Turn& turn, OutboxEntry& entry, std::uint32_t provider,
                  std::span<const Rendering> renderings, ClaimResult& result) {
  std::optional<Email> email = turn.store.expect<Email>(email_key(entry.email));
  if (!email) return {};
  const std::uint32_t slot = turn.head.lanes[entry.lane].slot;
  const Destination& destination = turn.head.destination(slot);
  const Stamps stamps = turn.stamps();
  if (email->frozen.empty() || email->address != destination.address ||
      needs_new_sender(entry, stamps)) {
    std::optional<Digest> digest = continue_digest(turn, entry, *email);
    if (!digest) {
      result.is_reading = turn.store.ok();
      return {};
    }
    take_summary(*email, *digest);
    ++email->edition;
    email->address = destination.address;
    const auto rendering = std::ranges::find(renderings, entry.email, &Rendering::number);
    if (rendering == renderings.end()) {
      if (turn.settings(email->stream).handling.threads == 0) digest->thread = {};
      result.drafts.push_back({entry.email, std::move(*email), std::move(*digest),
                               turn.recipient(slot), destination.endpoint.channel});
      return {};
    }
    if (!rendering->error.empty()) return rendering->error;
    email->frozen = rendering->frozen;
    email->warning = rendering->warning;
    entry.stamps.sender = stamps.sender;
    if (!email->warning.empty()) turn.note_error(email->warning);
    if (email->count > 1) {
      turn.store.put(key_of(kKindTableSpace, entry.email), digest->kinds);
      email->has_kinds = true;
    }
    turn.store.put(email_key(entry.email), *email);
    if (std::exchange(entry.has_digest, false)) turn.store.erase(key_of(kDigestSpace, entry.email));
  }
  lease(entry, turn.now_ms, turn.lease_ms, provider);
  turn.head.served_ms = turn.now_ms;
  result.claims.push_back({entry.email, entry.attempts, std::move(email->frozen), slot});
  return {};
}

void claim_or_put_off(Turn& turn, OutboxEntry& entry, std::uint32_t provider,
                      std::span<const Rendering> renderings, ClaimResult& result) {
  entry.stamps.mailer = turn.deployment.stamps.mailer;
  std::string error = claim(turn, entry, provider, renderings, result);
  // One damaged email stays visible and pending, and holds up no other stream.
  if (std::optional<Fault> fault = turn.store.take_fault()) error = std::move(fault->message);
  if (error.empty()) return;
  ++entry.attempts;
  retry_later(turn, entry, {.result = Outcome::Result::kRetry, .text = std::move(error)});
}

}  // namespace

ClaimResult claim_due_emails(Turn& turn, std::span<const Rendering> renderings,
                             std::uint32_t slot) {
  ClaimResult result;
  if (!turn.head.destination(slot).is_reachable()) return result;
  close_due_buckets(turn);
  std::size_t taken = 0;
  std::uint64_t bytes = 0;
  for (const bool is_for_urgent : {true, false}) {
    for (OutboxEntry& entry : turn.head.outbox) {
      const Lane& lane = turn.head.lanes[entry.lane];
      const std::uint64_t page_bytes = std::min<std::uint64_t>(entry.detail_bytes, kPageBytes);
      if (lane.slot != slot || is_urgent(lane) != is_for_urgent ||
          release_ms(turn, entry) > turn.now_ms || bytes + page_bytes > kMaxBytesReadPerTurn ||
          !may_start_send(turn, lane) || ++taken > kMaxClaimsPerTurn)
        continue;
      bytes += page_bytes;
      claim_or_put_off(turn, entry, 0, renderings, result);
      turn.send_room -= std::min(turn.send_room, 1U);
      turn.urgent_room -= std::min(turn.urgent_room, 1U);
    }
  }
  return result;
}

ClaimResult claim_one_email(Turn& turn, std::span<const Rendering> renderings, std::uint32_t slot,
                            std::uint32_t provider) {
  ClaimResult result;
  const NextSend next = next_send(turn, slot);
  if (next.at_ms > turn.now_ms || !may_start_send(turn, turn.head.lanes[next.lane])) return result;
  if (next.is_bucket) close_bucket(turn, next.lane);
  if (const std::optional<std::size_t> entry = first_due_entry(turn, next.lane))
    claim_or_put_off(turn, turn.head.outbox[*entry], provider, renderings, result);
  return result;
}

}  // namespace sumbucket
