#pragma once

#include "actors/account/destination/changes.h"

// The destinations that a deployment, or a tenant, gives its accounts. An account follows each of
// them until it changes or removes that one itself.
namespace sumbucket {

// It refuses nothing: a default that the account has no room for is left out.
void follow_defaults(Turn& turn);

// Call before the account's own changes are made.
void take_over_defaults(Turn& turn, const std::vector<DestinationChange>& changes);

// Defaults alone are no reason to keep an account.
bool has_own_destinations(const Head& head);

}  // namespace sumbucket
