#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/account/head.h"
#include "actors/turn/deployment.h"
#include "ledger/rule.h"

namespace sumbucket {

// Who an account's links are for.
struct Recipient {
  std::string address;
  Hash64 incarnation{};
  std::string time_zone;
  bool may_unsubscribe = false;
  bool has_weekly_digest = false;
  std::string tenant;
  std::string locale;
  std::string data;

  void fields(auto& field) {
    field("address", nullable(address));
    field("incarnation", incarnation);
    field("timeZone", time_zone);
    field("mayUnsubscribe", may_unsubscribe);
    field("hasWeeklyDigest", has_weekly_digest);
    field("tenant", nullable(tenant));
    field("locale", nullable(locale));
    field("data", nullable(data));
  }
};

// One operation on one account.
struct Turn : ActorTurn {
  Turn(const TurnInput& input, RecallCache& cache, const Deployment& for_all);

  // These two are valid until `set_tenant`.
  const TenantPolicy& tenant() const;
  const Categories& categories() const;
  void set_tenant(const std::string& name);
  Stamps stamps() const {
    return {deployment.stamps.mailer, deployment.stamps.sender + tenant().sender_stamp};
  }
  // With no stream: those of the account as a whole.
  StreamSettings settings(std::string_view stream = {}) const {
    return resolve(deployment.overrides, tenant().policy, head.overrides, stream);
  }
  // With what a destination has set for itself.
  Policy policy_for(std::uint32_t slot, std::string_view stream) const;
  // A feed with no policy of its own shows events at once, in items that grow.
  bool is_prompt(std::uint32_t slot) const {
    return channel(slot).is_feed && head.destinations[slot].choices.policy.empty();
  }
  Policy policy_of(const Lane& lane) const { return policy_for(lane.slot, lane.name); }
  Channel channel(std::uint32_t slot) const { return head.destinations[slot].channel(); }
  // Its buckets then stay open until its pacer permits a message.
  bool is_paced(std::uint32_t slot) const {
    return channel(slot).uses_mailers ? deployment.is_paced() : !channel(slot).is_feed;
  }
  // An email that is still within `retention`; fails the turn otherwise.
  std::optional<Email> require_email(std::uint64_t number);
  // Sorted, as a Match has them.
  std::vector<Hash64> hashes(const std::vector<std::string>& texts) const;

  // These may need a read: until the store is `ok`, they are empty.
  std::vector<Rule> rules();
  Filters& filters() { return open(head.filters, kFiltersKey); }
  std::vector<TopicMark>& topic_marks() { return open(head.topic_marks, kTopicMarksKey); }
  std::vector<FeedEntry>& feed() { return open(head.feed, kFeedKey); }
  NoticeQueue& notices() { return open(head.notices, kNoticesKey); }
  std::vector<Watch>& watches() { return open(head.watches, kWatchesKey); }
  AlertStates& alerts(std::uint32_t slot) {
    return open(head.destinations[slot].alerts, key_of(kAlertStateSpace, slot));
  }

  void note_error(std::string error);
  void note_error(std::string error, std::uint32_t slot);
  // Turns the store's fault, if it has one, into the account's last error, so that the turn goes
  // on.
  bool note_damage();
  void refuse(const std::string& field, const std::string& complaint);

  Recipient recipient(std::uint32_t slot = kEmailSlot) const;
  const std::string& time_zone() const;
  const Zone& zone() const;

  const std::string_view account;
  const Deployment& deployment;
  // How many more sends the host can start; and, counting those, how many urgent ones.
  std::uint32_t send_room;
  std::uint32_t urgent_room;
  bool has_settled = false;  // An email, in this turn.
  Head head;

 private:
  // A damaged table is reported and begun again: none is worth stopping mail for.
  template <class Rows>
  Rows& open(Table<Rows>& table, Key key) {
    if (table.is_open() || store.fault()) return table.rows;
    table.rows = store.expect<Rows>(key).value_or(Rows());
    table.as_read = note_damage() ? "" : encode(key, table.rows);
    return table.rows;
  }

  mutable std::optional<Zone> zone_;
  mutable std::optional<TenantPolicy> tenant_;
  mutable std::optional<Categories> categories_;
};

// Closes the buckets that are due, and returns what the host must write.
Commit commit(Turn& turn);

}  // namespace sumbucket
