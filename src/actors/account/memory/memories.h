#pragma once

#include "actors/account/turn.h"
#include "recap/memory/recollection.h"

// The records of an account's memories, one for each stream.
namespace sumbucket {

// Of the memory that reads the lane's log; empty for none. A digest mixes streams, so it has its
// own.
std::string_view memory_name_of(const Lane& lane);

Remembered* find_remembered(Head& head, std::string_view stream);
// At the limit of streams, the memory that has gone longest unused makes room.
Remembered& remembered_for(Turn& turn, std::string_view stream);

// Empty until the store is `ok`. A damaged one is reported and begun again: it must not stop mail.
Memory read_memory(Turn& turn, Remembered& remembered);
void write_memory(Turn& turn, Remembered& remembered, Memory& memory);
Recollection recollect(Turn& turn, const Lane& lane, Millis from_ms, Millis to_ms);

// Call before the head is encoded.
void drop_empty_memories(Head& head);

Millis memory_expiry_ms(Turn& turn);
// A few streams a turn.
void expire_memories(Turn& turn);

}  // namespace sumbucket
