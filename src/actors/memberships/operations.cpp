// One shard of the memberships. It keeps accounts only as hashes, in its keys.
#include "actors/engine.h"
#include "actors/memberships/memberships.h"
#include "ledger/spaces.h"

namespace sumbucket {

struct MembershipsHead : ActorHead {
  static constexpr std::string_view kClassName = "memberships";

  std::uint64_t pages = 0;

  void fields(auto& field) { field(1, pages); }
};

using MembershipsTurn = TurnOn<MembershipsHead>;

Commit commit(MembershipsTurn& turn) {
  if (turn.head.pages == 0) return {};
  return {encode(kHeadKey, turn.head), std::move(turn.store.writes())};
}

namespace {

// So that an account in a great many topics outgrows no record.
constexpr std::uint64_t kPagesPerAccount = 64;

struct Membership {
  Hash64 account{};
  std::string topic;

  bool operator==(const Membership&) const = default;

  void fields(auto& field) {
    field(1, account);
    field(2, topic);
  }
};

using MembershipPage = std::vector<Membership>;

Key first_key_of(Hash64 account) {
  const std::uint64_t number = static_cast<std::uint64_t>(account) >> (64 - kNumberBits);
  return key_of(kMembershipSpace, number - number % kPagesPerAccount);
}

void on_change(MembershipsTurn& turn, Context& /*context*/, MembershipNews& news) {
  for (const auto& [account, is_member] : news.changes) {
    const Membership membership{Hash64{hash_of(account)}, news.topic};
    const Key key = first_key_of(membership.account) + hash_of(news.topic) % kPagesPerAccount;
    MembershipPage page = turn.store.get<MembershipPage>(key).value_or(MembershipPage());
    if ((std::ranges::count(page, membership) > 0) == is_member) continue;
    if (page.empty()) ++turn.head.pages;
    if (std::erase(page, membership) == 0) page.push_back(membership);
    if (page.empty()) {
      --turn.head.pages;
      turn.store.erase(key);
    } else {
      turn.store.put(key, page);
    }
  }
}

std::vector<std::string> on_topics(MembershipsTurn& turn, Context& /*context*/,
                                   std::string& account) {
  const Hash64 hash{hash_of(account)};
  const Key first = first_key_of(hash);
  std::vector<std::string> topics;
  turn.store.scan<MembershipPage>({first, first + kPagesPerAccount}, kPagesPerAccount,
                                  [&](Key, MembershipPage& page) {
                                    for (Membership& each : page) {
                                      if (each.account == hash) topics.push_back(each.topic);
                                    }
                                    return true;
                                  });
  return topics;
}

constexpr std::array kMembershipsOperations{
    operation<on_change>("change", Access::kInternal),
    operation<on_topics>("topics", Access::kRead),
    operation<just_commit<MembershipsTurn>>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kMembershipsClass{MembershipsHead::kClassName, kMembershipsOperations,
                                   take_turn<MembershipsTurn>};

}  // namespace sumbucket
