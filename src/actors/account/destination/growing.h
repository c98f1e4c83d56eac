#pragma once

#include "actors/account/turn.h"

// While a storm lasts, a prompt feed's item grows in place. Each bucket is sent as any other is,
// but is rendered together with the item, and joins the item's Email once it is settled.
namespace sumbucket {

// An item is read whole each time that it grows, so a large one grows less often.
Wait wait_to_grow(const Lane& lane);

// For the email that the lane's bucket has just become, before the lane moves on.
void note_growth(Turn& turn, Lane& lane, std::uint64_t number, Email& email);

// The item as it would be with this email in it. None if the email stands alone, or the store is
// not `ok`.
std::optional<Email> grown_item(Turn& turn, Email& email);

// Turns an email that was sent into its item, and returns the number to store that under.
std::uint64_t join_item(Turn& turn, std::uint64_t number, Email& email);

// An item's events must be one unbroken range of rows.
void stop_growing_over(Head& head, KeyRange erased);
// A lone event that was seen is not brought back as a part of something new.
void stop_growing_if_lone(Head& head, std::uint64_t seen_number);

}  // namespace sumbucket
