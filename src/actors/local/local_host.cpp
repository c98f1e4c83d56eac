#include "actors/local/local_host.h"

#include <algorithm>

#include "actors/index/index.h"
#include "base/hash.h"

namespace sumbucket::local {
namespace {

constexpr Millis kWakeRetryMs = 30 * kSecondMs;

bool is_fault(const std::string& reply) { return reply.starts_with("{\"fault\""); }

std::string text_in(JsonValue object, std::string_view name) {
  return std::string(object.member(name).text());
}

// `payload` stands in for one that the message lacks.
Letter letter_of(JsonValue message, const std::string& payload) {
  return {text_in(message, "operation"),
          is_given(message.member("payload")) ? text_in(message, "payload") : payload,
          text_in(message, "note")};
}

// Nothing here outlives the process, so an address needs no hashing, and any hash picks a shard.
ActorId callee_of(JsonValue call) {
  ActorId id{text_in(call, "kind"), text_in(call, "name")};
  if (call.member("isNameDerived").boolean() && id.actor_class == kIndexClass.name)
    id.name = std::string(1, kShardNames[hash_of(id.name) % kShardNames.size()]);
  return id;
}

Millis after(Millis now_ms, JsonValue duration) {
  return is_given(duration) ? now_ms + millis_of(duration) : kNever;
}

}  // namespace

std::string value_reply(std::string_view json) { return "{\"value\":" + std::string(json) + "}"; }

std::string fault_reply(std::string message) {
  return "{\"fault\":" + to_json(Fault{Fault::Code::kOverloaded, std::move(message)}) + "}";
}

void Host::send(ActorId to, Letter letter, OnReply on_reply) {
  if (to.actor_class == kAddressClass.name) {
    for (char& c : to.name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  queue_.emplace_back([this, to = std::move(to), letter = std::move(letter),
                       on_reply = std::move(on_reply)] { receive(to, letter, on_reply); });
}

bool Host::settle(std::uint64_t delivery_number, std::string reply) {
  const auto ended = deliveries_.extract(delivery_number);
  if (ended.empty()) return false;
  checks_.erase({ended.mapped().check_ms, delivery_number});
  Errand& errand = *ended.mapped().errand;
  take_result(errand, errand.results.size() - 1, std::move(reply));
  return true;
}

bool Host::work() {
  if (!queue_.empty()) {
    const std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    job();
  } else if (!checks_.empty() && checks_.begin()->first <= now_ms) {
    // Before wake-ups, so that a late tick renews a lease before its actor finds it run out.
    check_delivery(checks_.extract(checks_.begin()).value().second);
  } else if (turns.next_wake_ms() <= now_ms) {
    wake(turns.take_wake());
  } else {
    return false;
  }
  return true;
}

Millis Host::next_due_ms() const {
  if (!queue_.empty()) return now_ms;
  return std::min(turns.next_wake_ms(), checks_.empty() ? kNever : checks_.begin()->first);
}

void Host::receive(const ActorId& id, const Letter& letter, const OnReply& on_reply) {
  const Turns::Taken taken = turns.take(id, letter, now_ms);
  const JsonValue tasks = (*taken.stepped)["tasks"];
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const JsonValue task = tasks.at(index);
    carry_out(
        {id, taken.stepped, task, letter.payload, logging(id, text_in(task, "failureEvent"))});
  }
  const JsonValue next = (*taken.stepped)["next"];
  if (!is_given(next)) return on_reply(taken.reply.value_or(value_reply("null")));
  OnReply on_end = on_reply;
  if (taken.reply) {
    on_end = [this, id, on_reply, reply = *taken.reply,
              event = text_in(next, "failureEvent")](const std::string& end) {
      if (!event.empty()) logging(id, event)(end);
      on_reply(event.empty() && is_fault(end) ? end : reply);
    };
  }
  carry_out({id, taken.stepped, next, letter.payload, std::move(on_end)});
}

void Host::carry_out(Errand begun) {
  const auto errand = std::make_shared<Errand>(std::move(begun));
  const JsonValue calls = errand->task.member("calls");
  const bool delivers = is_given(errand->task.member("deliver"));
  errand->results_to_come = calls.size() + (delivers ? 1 : 0);
  errand->results.resize(errand->results_to_come);
  if (errand->results.empty()) return go_on(*errand);
  for (std::size_t index = 0; index < calls.size(); ++index) {
    const JsonValue call = calls.at(index);
    Letter letter = letter_of(call, "");
    if (is_given(call.member("attachment")))
      letter.payload += errand->stepped->blob(call.member("attachment"));
    send(callee_of(call), std::move(letter),
         [this, errand, index](const std::string& reply) { take_result(*errand, index, reply); });
  }
  if (delivers) start_delivery(errand);
}

void Host::start_delivery(const std::shared_ptr<Errand>& errand) {
  const std::uint64_t number = ++last_delivery_number_;
  deliveries_[number] = {errand, after(now_ms, errand->task.member("timeoutMs"))};
  schedule_check(number);
  const JsonValue deliver = errand->task.member("deliver");
  outside_.deliver({number, errand->actor, text_in(deliver, "channel"),
                    static_cast<std::uint32_t>(deliver.member("attempt").number()),
                    errand->stepped->blob(deliver.member("frozen")), text_in(deliver, "via"),
                    text_in(deliver, "target")});
}

void Host::schedule_check(std::uint64_t delivery_number) {
  UnderWay& delivery = deliveries_[delivery_number];
  const JsonValue renewal = delivery.errand->task.member("renewal");
  delivery.check_ms = std::min(delivery.deadline_ms, after(now_ms, renewal.member("everyMs")));
  checks_.emplace(delivery.check_ms, delivery_number);
}

void Host::check_delivery(std::uint64_t delivery_number) {
  const UnderWay& delivery = deliveries_[delivery_number];
  if (delivery.deadline_ms <= now_ms) {
    settle(delivery_number, fault_reply("The delivery was not answered in time"));
    return;
  }
  const Errand& errand = *delivery.errand;
  send(errand.actor, letter_of(errand.task.member("renewal").member("message"), ""),
       logging(errand.actor, text_in(errand.task, "failureEvent")));
  schedule_check(delivery_number);
}

void Host::take_result(Errand& errand, std::size_t index, std::string result) {
  errand.results[index] = std::move(result);
  if (--errand.results_to_come == 0) go_on(errand);
}

void Host::go_on(Errand& errand) {
  const JsonValue onward = errand.task.member("onward");
  if (!is_given(onward)) {
    const auto fault = std::ranges::find_if(errand.results, is_fault);
    return errand.on_end(fault == errand.results.end() ? value_reply("null") : *fault);
  }
  Letter letter = letter_of(onward, errand.payload);
  letter.results = std::move(errand.results);
  send(errand.actor, std::move(letter), std::move(errand.on_end));
}

void Host::wake(const ActorId& id) {
  receive(id, {"wake"}, [this, id](const std::string& reply) {
    logging(id, "wake-failed")(reply);
    if (is_fault(reply)) turns.set_wake(id, now_ms + kWakeRetryMs);
  });
}

Host::OnReply Host::logging(const ActorId& id, std::string_view event) {
  return [this, mishap = Mishap{std::string(event), id}](const std::string& reply) {
    if (!is_fault(reply)) return;
    const JsonDocument document(reply);
    outside_.log({mishap.event, mishap.actor, text_in(document.root().member("fault"), "message")});
  };
}

}  // namespace sumbucket::local
