#pragma once

#include "actors/account/turn.h"
#include "ledger/event.h"

// Mail that must always go. Each event is an email from the start, so no bucket, filter or budget
// has a say. Only its Email has it in full, and every view reads the log, which has no secrets.
namespace sumbucket {

// It is for email alone, and only a suppression stops it.
Sifted sift_transactional(const Head& head);

// When `transactionalPerHour` next has room: now, or later.
Millis transactional_room_ms(const Turn& turn);

void send_alone(Turn& turn, const Event& event);

// An event's JSON with only the fields that say which it is.
std::string without_secrets(std::string_view json);

}  // namespace sumbucket
