#include "actors/local/local_turns.h"

#include "base/hash.h"

namespace sumbucket::local {
namespace {

Key key_in(JsonValue object, std::string_view name) {
  return to_whole<Key>(object.member(name).number());
}

PageRead read_page(JsonValue need, const StoredActor& stored, FrameWriter& frame) {
  PageRead page{{{key_in(need, "from"), key_in(need, "to")},
                 static_cast<std::uint32_t>(need.member("limit").number())}};
  std::size_t bytes = 0;
  for (auto record = stored.records.lower_bound(page.read.range.from);
       record != stored.records.end() && record->first < page.read.range.to; ++record) {
    if (page.records.size() >= page.read.limit || bytes >= kPageBytes) break;
    page.records.push_back({record->first, frame.add(record->second)});
    bytes += record->second.size();
  }
  return page;
}

}  // namespace

Turns::Taken Turns::take(const ActorId& id, const Letter& letter, Millis now_ms) {
  Actor& actor = actors_[id];
  if (actor.cache_token == 0) actor.cache_token = ++last_serial_;
  Taken taken{step(id, actor, actor.stored.head, letter, now_ms)};
  const Stepped& first = *taken.stepped;
  if (first["replies"].size() > 0) taken.reply = first.blob(first["replies"].at(0));
  if (is_given((*taken.stepped)["commit"])) commit(id, actor, *taken.stepped);
  if (!actor.stored.head && actor.stored.records.empty()) {
    engine_.recall_cache.forget(actor.cache_token);
    set_wake(id, kNever);
    actors_.erase(id);
  }
  return taken;
}

void Turns::load(const ActorId& id, StoredActor stored) {
  Actor& actor = actors_[id];
  actor.stored = std::move(stored);
  actor.cache_token = ++last_serial_;
}

void Turns::set_wake(const ActorId& id, Millis wake_ms) {
  const auto actor = actors_.find(id);
  if (actor == actors_.end()) return;
  wakes_.erase({std::exchange(actor->second.wake_ms, wake_ms), id});
  if (wake_ms != kNever) wakes_.emplace(wake_ms, id);
}

ActorId Turns::take_wake() {
  ActorId id = wakes_.begin()->second;
  set_wake(id, kNever);
  return id;
}

std::shared_ptr<const Stepped> Turns::step(const ActorId& id, const Actor& actor,
                                           const std::optional<std::string>& head,
                                           const Letter& letter, Millis now_ms) {
  // The same input gives the same output. JSON carries 53 bits exactly.
  const std::uint64_t random = hash_of(std::to_string(now_ms), ++last_serial_) >> 11;
  FrameWriter frame;
  StepRequest request{.actor_class = id.actor_class,
                      .name = id.name,
                      .is_name_an_address = id.name.find('@') != std::string::npos,
                      .operation = letter.operation,
                      .payloads = {frame.add(letter.payload)},
                      .note = letter.note,
                      .now_ms = now_ms,
                      .random = Hash64{random},
                      .cache_token = actor.cache_token};
  if (head) request.head = frame.add(*head);
  for (std::uint32_t index = 0; index < letter.results.size(); ++index)
    request.results.push_back({index, frame.add(letter.results[index])});
  for (;;) {
    FrameWriter whole = frame;
    whole.add(to_json(request));
    auto stepped = std::make_shared<const Stepped>(engine_.step(whole.frame));
    if (!is_given((*stepped)["needs"])) return stepped;
    supply((*stepped)["needs"], id, actor.stored, request, frame);
    const JsonValue tenants = (*stepped)["needs"].member("tenants");
    for (std::size_t index = 0; index < tenants.size(); ++index) {
      const std::string name(tenants.at(index).text());
      request.tenants.push_back(
          {name, frame.add(take({"tenant", name}, {"policy", "null"}, now_ms).reply.value_or(""))});
    }
  }
}

void Turns::supply(JsonValue needs, const ActorId& id, const StoredActor& stored,
                   StepRequest& request, FrameWriter& frame) const {
  if (needs.member("deployment").boolean()) request.deployment = frame.add(deployment_json_);
  const JsonValue reads = needs.member("reads");
  for (std::size_t index = 0; index < reads.size(); ++index)
    request.pages.push_back(read_page(reads.at(index), stored, frame));

  const JsonValue zones = needs.member("zones");
  for (std::size_t index = 0; index < zones.size(); ++index) {
    const std::string name(zones.at(index).text());
    if (std::ranges::find(request.zones, name, &NamedZone::name) != request.zones.end()) continue;
    request.zones.push_back({name});
    if (name != "UTC") request.zones.back().offsets = suppliers_.offsets_of(name);
  }

  const JsonValue renders = needs.member("renders");
  for (std::size_t index = 0; index < renders.size(); ++index) {
    const JsonValue need = renders.at(index);
    const Content content =
        suppliers_.render(id, need.member("channel").text(), need.member("draft").json());
    Rendered& rendered = request.renderings.emplace_back(Rendered{key_in(need, "number")});
    if (content.frozen.empty()) {
      rendered.error = content.error.empty() ? "Rendering gave nothing" : content.error;
    } else {
      rendered.frozen = frame.add(content.frozen);
    }
  }
}

void Turns::commit(const ActorId& id, Actor& actor, const Stepped& stepped) {
  const JsonValue commit = stepped["commit"];
  if (!is_given(commit.member("head"))) {
    actor.stored = {};
    return;
  }
  auto& [head, records] = actor.stored;
  head = stepped.blob(commit.member("head"));
  const JsonValue deletes = commit.member("deletes");
  for (std::size_t index = 0; index < deletes.size(); ++index) {
    const Key from = key_in(deletes.at(index), "from");
    const Key to = key_in(deletes.at(index), "to");
    if (from < to) records.erase(records.lower_bound(from), records.lower_bound(to));
  }
  const JsonValue puts = commit.member("puts");
  for (std::size_t index = 0; index < puts.size(); ++index)
    records[key_in(puts.at(index), "key")] = stepped.blob(puts.at(index).member("blob"));
  set_wake(id, millis_of(commit.member("wakeAtMs")));
}

}  // namespace sumbucket::local
