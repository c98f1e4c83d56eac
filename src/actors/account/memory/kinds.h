#pragma once

#include "actors/account/turn.h"
#include "actors/turn/context.h"
#include "recap/memory/report.h"

// The operations on what an account remembers.
namespace sumbucket {

struct KindQuery {
  std::optional<std::string> stream;
  std::uint32_t from = 0;  // The number of a stream's memory.

  void fields(auto& field) {
    field("stream", stream);
    field("from", defaulted(from));
  }
};

struct KindPage {
  std::vector<KindReport> kinds;
  std::optional<std::uint32_t> next;

  void fields(auto& field) {
    field("kinds", kinds);
    field("next", next);
  }
};

struct KindName {
  std::string stream;
  std::uint32_t number = 0;

  void fields(auto& field) {
    field("stream", stream);
    field("number", number);
  }
};

struct OldEvent {
  std::optional<Millis> at_ms;
  std::string type, title, level, actor, group;

  void fields(auto& field) {
    field("atMs", at_ms);
    field("type", type);
    field("title", title);
    field("level", level);
    field("actor", actor);
    field("group", group);
  }
};

struct Lesson {
  std::string stream;
  std::vector<OldEvent> events;

  void fields(auto& field) {
    field("stream", stream);
    field("events", events);
  }
};

// A few whole streams.
KindPage on_kinds(Turn& turn, Context& context, KindQuery& query);
void on_forget_kind(Turn& turn, Context& context, KindName& name);
// Returns how many kinds the stream then remembers.
std::uint64_t on_learn(Turn& turn, Context& context, Lesson& lesson);

}  // namespace sumbucket
