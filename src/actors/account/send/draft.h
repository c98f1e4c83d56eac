#pragma once

#include "actors/account/turn.h"
#include "recap/digest.h"

namespace sumbucket {

// The events of one category in a message.
struct CategoryTotal {
  std::string name;
  std::string label;
  std::vector<std::string> types;
  std::uint64_t count = 0;

  void fields(auto& field) {
    field("name", name);
    field("label", label);
    field("types", types);
    field("count", count);
  }
};

// What the host needs to render an email.
struct Draft {
  std::uint64_t number = 0;
  Email email;
  Digest digest;
  Recipient recipient;
  std::string channel;  // Empty for email.
  std::vector<CategoryTotal> categories;
  bool is_digest = false;  // Daily or weekly.

  void fields(auto& field) {
    field("channel", channel);
    field("recipient", recipient);
    field("email", NumberedEmail{number, email});
    field("categories", categories);
    field("isDigest", is_digest);
    field("activity", digest.activity);
    field("kinds", digest.kinds.ranked());
    field("isActivity", digest.kinds.is_activity());
    field("folds", digest.folds);
    field("thread", digest.thread);
    field("facts", digest.facts);
    field("groups", digest.groups);
    field("urgent", digest.urgent);
    field("first", digest.first);
    field("newest", digest.newest);
  }
};

}  // namespace sumbucket
