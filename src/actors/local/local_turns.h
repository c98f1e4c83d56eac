#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/engine.h"

namespace sumbucket::local {

struct ActorId {
  std::string actor_class;
  std::string name;

  auto operator<=>(const ActorId&) const = default;

  void fields(auto& field) {
    field("kind", actor_class);
    field("name", name);
  }
};

// A message on its way to an actor.
struct Letter {
  std::string operation;
  std::string payload = "null";
  std::string note;
  std::vector<std::string> results;  // Of the task that it goes on with, in its effects' order.
};

// What is to be delivered, or else why there is nothing.
struct Content {
  std::string frozen;
  std::string error;

  void fields(auto& field) {
    field("frozen", defaulted(frozen));
    field("error", defaulted(error));
  }
};

// What a step may need that only the outside knows. Neither may call back into the host.
struct Suppliers {
  std::function<Content(const ActorId& actor, std::string_view channel, std::string draft_json)>
      render;
  std::function<std::vector<ZoneOffset>(std::string_view zone_name)> offsets_of;
};

struct StoredActor {
  std::optional<std::string> head;
  std::map<Key, std::string> records;
};

// A step's output, read from its frame as a host in another language would read it.
class Stepped {
 public:
  explicit Stepped(std::string frame)
      : frame_(std::move(frame)), blobs_(split_frame(frame_)), output_(blobs_.back()) {}

  JsonValue operator[](std::string_view name) const { return output_.root().member(name); }
  std::string blob(JsonValue place) const {
    return std::string(blobs_[static_cast<std::size_t>(place.number())]);
  }

 private:
  std::string frame_;
  std::vector<std::string_view> blobs_;
  JsonDocument output_;
};

inline bool is_given(JsonValue value) { return value.type() > JsonValue::Type::kNull; }

// kNever for null.
inline Millis millis_of(JsonValue value) {
  return is_given(value) ? to_whole<Millis>(value.number()) : kNever;
}

// Makes actors' steps: gives the core what it needs, and commits what it writes, to memory.
class Turns {
 public:
  struct Taken {
    std::shared_ptr<const Stepped> stepped;
    std::optional<std::string> reply;  // None: the last message of `next` gives it.
  };

  Turns(std::string deployment_json, Suppliers suppliers)
      : deployment_json_(std::move(deployment_json)), suppliers_(std::move(suppliers)) {}

  Taken take(const ActorId& id, const Letter& letter, Millis now_ms);

  // Starts an actor from state that was stored elsewhere.
  void load(const ActorId& id, StoredActor stored);

  void set_wake(const ActorId& id, Millis wake_ms);
  Millis next_wake_ms() const { return wakes_.empty() ? kNever : wakes_.begin()->first; }
  // Uses up the earliest wake-up. There must be one.
  ActorId take_wake();

 private:
  struct Actor {
    StoredActor stored;
    std::uint64_t cache_token = 0;
    Millis wake_ms = kNever;
  };

  std::shared_ptr<const Stepped> step(const ActorId& id, const Actor& actor,
                                      const std::optional<std::string>& head, const Letter& letter,
                                      Millis now_ms);
  void supply(JsonValue needs, const ActorId& id, const StoredActor& stored, StepRequest& request,
              FrameWriter& frame) const;
  void commit(const ActorId& id, Actor& actor, const Stepped& stepped);

  Engine engine_;
  std::string deployment_json_;
  Suppliers suppliers_;
  std::map<ActorId, Actor> actors_;
  std::set<std::pair<Millis, ActorId>> wakes_;
  std::uint64_t last_serial_ = 0;
};

}  // namespace sumbucket::local
