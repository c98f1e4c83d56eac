// The built-in inbox of local mode: a stand-in for a mail server, which keeps the newest mail.
#include "actors/engine.h"
#include "storage/bare_record.h"

namespace sumbucket {
namespace {

constexpr std::size_t kKeptEmails = 200;

struct InboxEntry {
  Key number = 0;  // Also the key of the email's record.
  std::string key;
  std::string to;
  std::string subject;
  Millis date_ms = 0;

  void fields(auto& field) {
    field(1, "number", number);
    field(2, "key", key);
    field(3, "to", to);
    field(4, "subject", subject);
    field(5, "date", instant(date_ms));
  }
};

struct InboxHead : ActorHead {
  static constexpr std::string_view kClassName = "inbox";

  std::vector<InboxEntry> entries;  // Newest first.

  void fields(auto& field) { field(1, "entries", entries); }
  auto read_bare(Key key, std::string_view bytes) { return read_bare_json(key, bytes, "", *this); }
};

struct InboxEmail {
  RawJson email;

  void fields(auto& field) { field(1, email.json); }
  auto read_bare(Key key, std::string_view bytes) { return read_bare_json(key, bytes, "", email); }
};

struct InboxOwner {
  std::string account;

  void fields(auto& field) { field("account", account); }
};

using InboxTurn = TurnOn<InboxHead>;

Commit commit(InboxTurn& turn) {
  if (turn.head.entries.empty()) return {};
  return {encode(kHeadKey, turn.head), std::move(turn.store.writes())};
}

void on_add(InboxTurn& turn, Context& /*context*/, RawJson& email) {
  std::vector<InboxEntry>& entries = turn.head.entries;
  InboxEntry entry;
  if (!from_json(email.json, entry)) return turn.store.fail({.message = "This is not an email"});
  turn.changes_nothing = std::ranges::count(entries, entry.key, &InboxEntry::key) > 0;
  if (turn.changes_nothing) return;
  entry.number = entries.empty() ? 1 : entries.front().number + 1;
  InboxEmail record{std::move(email)};
  turn.store.put(entry.number, record);
  entries.insert(entries.begin(), std::move(entry));
  for (; entries.size() > kKeptEmails; entries.pop_back()) turn.store.erase(entries.back().number);
}

void on_forget(InboxTurn& turn, Context& /*context*/, std::string& account) {
  turn.changes_nothing =
      std::erase_if(turn.head.entries, [&](const InboxEntry& entry) {
        const std::optional<InboxEmail> stored = turn.store.expect<InboxEmail>(entry.number);
        InboxOwner owner;
        if (!stored || !from_json(stored->email.json, owner) || owner.account != account)
          return false;
        turn.store.erase(entry.number);
        return true;
      }) == 0;
}

std::vector<InboxEntry> on_list(InboxTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  return std::move(turn.head.entries);
}

RawJson on_open(InboxTurn& turn, Context& /*context*/, Key& number) {
  if (std::ranges::count(turn.head.entries, number, &InboxEntry::number) == 0) {
    turn.store.fail({Fault::Code::kNotFound, "No such email in the inbox"});
    return {};
  }
  return turn.store.expect<InboxEmail>(number).value_or(InboxEmail{}).email;
}

constexpr std::array kInboxOperations{
    operation<on_add>("add", Access::kWrite),
    operation<on_forget>("forget", Access::kWrite),
    operation<on_list>("list", Access::kRead),
    operation<on_open>("open", Access::kRead),
    operation<just_commit<InboxTurn>>("wake", Access::kInternal),
};

}  // namespace

const ActorClass kInboxClass{InboxHead::kClassName, kInboxOperations, take_turn<InboxTurn>};

}  // namespace sumbucket
