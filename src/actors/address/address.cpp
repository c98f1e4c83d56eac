#include "actors/address/address.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"

namespace sumbucket {
namespace {

bool has_opted_out(const AddressHead& head, std::string_view account) {
  return std::ranges::find(head.opted_out, Hash64{hash_of(account)}) != head.opted_out.end();
}

void announce(AddressTurn& turn, Tidings tidings) {
  turn.head.choices.push(std::move(tidings.notice), turn.now_ms);
  turn.head.deliveries.push(std::move(tidings.delivery_notice), turn.now_ms);
}

}  // namespace

Standing standing_of(const AddressTurn& turn, std::string_view account) {
  if (turn.head.suppression) return Standing::kSuppressed;
  return has_opted_out(turn.head, account) ? Standing::kUnsubscribed : Standing::kSubscribed;
}

void set_opted_out(AddressTurn& turn, std::string_view account, bool opted_out, Tidings tidings) {
  std::vector<Hash64>& accounts = turn.head.opted_out;
  if (has_opted_out(turn.head, account) == opted_out) return;
  if (!opted_out) {
    std::erase(accounts, Hash64{hash_of(account)});
  } else if (accounts.size() < kMaxOptOuts) {
    accounts.push_back(Hash64{hash_of(account)});
  } else {
    turn.store.fail({Fault::Code::kConflict, "This address has unsubscribed from " +
                                                 std::to_string(kMaxOptOuts) +
                                                 " accounts: suppress it instead"});
  }
  announce(turn, std::move(tidings));
}

void set_suppression(AddressTurn& turn, std::optional<Suppression> suppression, Tidings tidings) {
  std::optional<Suppression>& current = turn.head.suppression;
  if (current && suppression && current->reason == suppression->reason) return;
  if (!current && !suppression) return;
  current = std::move(suppression);
  announce(turn, std::move(tidings));
}

void absorb(AddressTurn& turn, AddressHead imported) {
  AddressHead& head = turn.head;
  if (!head.suppression) head.suppression = std::move(imported.suppression);
  for (const Hash64 account : head.opted_out) std::erase(imported.opted_out, account);
  head.opted_out.insert(head.opted_out.end(), imported.opted_out.begin(), imported.opted_out.end());
  for (const auto queue : {&AddressHead::choices, &AddressHead::deliveries}) {
    // The notices made here are newer than the imported ones, so they go last.
    NoticeQueue ours = std::exchange(head.*queue, std::move(imported.*queue));
    for (Notice& notice : ours.notices) (head.*queue).push(std::move(notice), turn.now_ms);
  }
}

Commit commit(AddressTurn& turn) {
  AddressHead& head = turn.head;
  const Millis wake_ms =
      std::min(head.choices.next_ms(turn.now_ms), head.deliveries.next_ms(turn.now_ms));
  if (!head.suppression && head.opted_out.empty() && wake_ms == kNever) return {};
  return {.head = encode(kHeadKey, head), .wake_ms = wake_ms};
}

}  // namespace sumbucket
