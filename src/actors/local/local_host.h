#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "actors/local/local_turns.h"

namespace sumbucket::local {

struct Delivery {
  std::uint64_t number = 0;  // To settle it by.
  ActorId actor;
  std::string channel;
  std::uint32_t attempt = 0;
  std::string frozen;
  std::string via;  // As in Deliver.
  std::string target;

  void fields(auto& field) {
    field("delivery", number);
    actor.fields(field);
    field("channel", channel);
    field("attempt", attempt);
    field("frozen", frozen);
    field("via", via);
    field("target", target);
  }
};

// Work that failed with no caller to tell.
struct Mishap {
  std::string event;
  ActorId actor;
  std::string message;

  void fields(auto& field) {
    field("event", event);
    actor.fields(field);
    field("message", message);
  }
};

struct Outside {
  Suppliers suppliers;
  std::function<void(Delivery delivery)> deliver;  // Starts it: `Host::settle` ends it.
  std::function<void(Mishap mishap)> log;
};

// Replies are `{"value": ...}` or `{"fault": {...}}`.
std::string value_reply(std::string_view json);
std::string fault_reply(std::string message);

// A whole deployment in memory, on the caller's clock: what js/runtime/driver.ts is to a service.
// After `send`, `settle` or a change of `now_ms`, call `work` until it returns false.
class Host {
 public:
  using OnReply = std::function<void(const std::string& reply)>;

  Host(std::string deployment_json, Outside outside)
      : turns(std::move(deployment_json), outside.suppliers), outside_(std::move(outside)) {}

  void send(ActorId to, Letter letter, OnReply on_reply);
  // False if no such delivery is under way, as when it has timed out.
  bool settle(std::uint64_t delivery_number, std::string reply);
  // Does one thing that is waiting or due. False if there is none.
  bool work();
  // When `work` next has something to do; kNever if only a message can give it any.
  Millis next_due_ms() const;

  Millis now_ms = 0;
  Turns turns;

 private:
  // A task whose effects are under way.
  struct Errand {
    ActorId actor;
    std::shared_ptr<const Stepped> stepped;  // Owns `task`.
    JsonValue task;
    std::string payload;  // Of the message that began it.
    OnReply on_end;
    std::vector<std::string> results;
    std::size_t results_to_come = 0;
  };

  struct UnderWay {
    std::shared_ptr<Errand> errand;
    Millis deadline_ms = kNever;
    Millis check_ms = kNever;  // The deadline, or the renewal before it.
  };

  void receive(const ActorId& id, const Letter& letter, const OnReply& on_reply);
  void carry_out(Errand begun);
  void start_delivery(const std::shared_ptr<Errand>& errand);
  void schedule_check(std::uint64_t delivery_number);
  void check_delivery(std::uint64_t delivery_number);
  void take_result(Errand& errand, std::size_t index, std::string result);
  void go_on(Errand& errand);
  void wake(const ActorId& id);
  OnReply logging(const ActorId& id, std::string_view event);

  Outside outside_;
  // One queue for all actors, so calls arrive in the order in which they were made.
  std::deque<std::function<void()>> queue_;
  std::map<std::uint64_t, UnderWay> deliveries_;
  std::set<std::pair<Millis, std::uint64_t>> checks_;
  std::uint64_t last_delivery_number_ = 0;
};

}  // namespace sumbucket::local
