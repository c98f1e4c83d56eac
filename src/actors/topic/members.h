#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/memberships/memberships.h"
#include "actors/topic/rosters.h"
#include "actors/turn/context.h"

// A topic's side of the memberships.
namespace sumbucket {

// An `onward` message must check `were_members_told`.
Task telling_members(const Context& context, const std::vector<MembershipChange>& changes,
                     std::optional<Message> onward = std::nullopt);
// If not, the turn fails.
bool were_members_told(TopicTurn& turn, const Context& context);

// For a topic of format 1. It takes a roster a turn, from the account after the given one, and
// gives true if it has left some for the next call or wake-up.
bool tell_all_members(TopicTurn& turn, Context& context, std::optional<std::string>& after);
// Does that in the background, if it is due.
void start_telling(TopicTurn& turn, Context& context);

// After the news of a departure, which may have overtaken that of a new subscription.
void check_member(TopicTurn& turn, Context& context, std::string& account);

// Erases the topic, a roster a turn. Gives true if it has left some for the next call.
std::optional<bool> dissolve(TopicTurn& turn, Context& context, Nothing& args);

}  // namespace sumbucket
