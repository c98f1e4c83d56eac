#include "recap/digest.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/text.h"

namespace sumbucket {
namespace {

using Role = LoggedEvent::Role;

constexpr std::uint32_t kRowsPerPage = 10'000;
constexpr std::uint32_t kEventsPerTurn = 10'000;  // More titles would stall the host.

constexpr std::size_t kNameBytes = 100;
constexpr std::size_t kCommentBytes = 240;

// An event as the lists would keep it.
struct Listed {
  Millis at_ms;
  std::string_view json;
  const Sorted& sorted;
  std::uint32_t kind;

  // Assigning reuses the excerpt's memory.
  void copy_to(Excerpt& excerpt) const {
    excerpt.at_ms = at_ms;
    excerpt.json = json;
    excerpt.level = sorted.gist.level();
    excerpt.kind = kind;
  }
};

// Null when there is no room for a new line: the event then counts in its kind alone.
Line* count_in_line(std::vector<Line>& lines, bool has_room, Hash64 key, const Listed& event) {
  auto line = std::ranges::find(lines, key, &Line::key);
  if (line == lines.end()) {
    if (!has_room) return nullptr;
    line = lines.insert(line, {.key = key});
  }
  ++line->count;
  line->titles.add(event.sorted.title);
  event.copy_to(line->newest);
  return &*line;
}

bool is_alert(const LoggedEvent& event) { return event.role && event.role != Role::kUrgent; }

// A row never mixes kinds or levels: a comment and a like on one post are two, and so is the one
// failure among a group's successes. The alerts of a rule share a row however they are worded.
Hash64 group_key(const LoggedEvent& event, std::uint32_t kind) {
  const std::uint64_t key = hash_of(event.type, static_cast<std::uint64_t>(*event.group));
  return Hash64{extend_hash(key, is_alert(event) ? 0 : kind)};
}

// What was done, and to what, is the title without the name.
Hash64 fold_key(const Listed& event) {
  const std::string_view title = event.sorted.gist.titled().title;
  const std::string_view name = event.sorted.places.name();
  const std::size_t at = std::min(title.find(name), title.size());
  return Hash64{hash_of(title.substr(std::min(title.size(), at + name.size())),
                        hash_of(title.substr(0, at), event.kind))};
}

void count_actor(Line& line, std::string_view actor, ActorSet& seen) {
  const Hash64 member{hash_of(actor, static_cast<std::uint64_t>(line.key))};
  if (actor.empty() || seen.contains(member)) return;
  const bool is_named = line.actors.size() < Digest::kNamedActors;
  if (!is_named && seen.size() >= Digest::kMaxActors) {
    line.has_more_actors = true;
    return;
  }
  seen.insert(member);
  ++line.actor_count;
  if (is_named) line.actors.push_back(shortened(actor, kNameBytes));
}

void count_person(Digest& digest, Line& line, const Sorted& event, std::string_view actor,
                  ActorSet& seen) {
  const std::string_view name = actor.empty() && event.is_personal ? event.places.name() : actor;
  count_actor(line, name, seen);
  const std::string_view body = event.gist.titled().body;
  if (body.empty() || !event.is_personal) return;
  const bool has_room =
      digest.count <= Digest::kActivityListed || (line.comments.size() < Digest::kCommentsPerLine &&
                                                  digest.comment_count < Digest::kMaxComments);
  if (has_room) {
    ++digest.comment_count;
  } else if (line.comments.empty()) {
    return;
  } else {
    line.comments.erase(line.comments.begin());
  }
  line.comments.push_back({shortened(name, kNameBytes), shortened(body, kCommentBytes)});
}

void fold(Digest& digest, const Listed& event, ActorSet& seen) {
  const auto of_its_kind = std::ranges::count(digest.folds, event.kind,
                                              [](const Line& line) { return line.newest.kind; });
  const bool has_room =
      digest.folds.size() < Digest::kMaxFolds && std::cmp_less(of_its_kind, Digest::kFoldsPerKind);
  if (Line* line = count_in_line(digest.folds, has_room, fold_key(event), event))
    count_person(digest, *line, event.sorted, {}, seen);
}

void keep_alert(const Digest& digest, Line& line) {
  if (line.alerts.size() == Digest::kAlertsPerLine) return;
  std::size_t kept = 0;
  for (const Line& group : digest.groups) kept += group.alerts.size();
  if (kept < Digest::kMaxAlerts) line.alerts.push_back(line.newest);
}

// An alert's events have ids that end in its state, and titles that begin with it.
void follow_thread(Digest& digest, const LoggedEvent& event, const Gist& gist) {
  constexpr std::size_t kMaxThreadBytes = 2000;
  const bool is_first = digest.oldest_ms == kNever;
  if (!is_first && !digest.thread) return;
  std::string_view key = gist.titled().group;
  std::string_view subject = key;
  if (is_alert(event)) {
    key = gist.text("id").substr(0, gist.text("id").rfind('/'));
    subject = gist.titled().title;
    if (const std::size_t colon = subject.find(": "); colon != std::string_view::npos)
      subject.remove_prefix(colon + 2);
  }
  if (key.empty() || key.size() + subject.size() > kMaxThreadBytes ||
      (!is_first && digest.thread->key != key)) {
    digest.thread.reset();
  } else if (is_first) {
    digest.thread = {std::string(key), std::string(subject)};
  }
}

void list(Digest& digest, const Listed& event) {
  if (digest.first.size() < Digest::kFirstListed) return event.copy_to(digest.first.emplace_back());
  if (digest.newest.size() < Digest::kNewestListed || digest.count <= Digest::kActivityListed) {
    digest.newest.emplace_back();
  } else {
    std::ranges::rotate(digest.newest, digest.newest.begin() + 1);
  }
  event.copy_to(digest.newest.back());
}

void add_to_totals(Digest& digest, Millis at_ms, const LoggedEvent& event, const Gist& gist) {
  follow_thread(digest, event, gist);
  digest.totals.add(event.type);
  digest.activity.add(at_ms);
  digest.newest_ms = digest.oldest_ms == kNever ? at_ms : std::max(digest.newest_ms, at_ms);
  digest.oldest_ms = std::min(digest.oldest_ms, at_ms);
}

}  // namespace

void learn_event(Digest& digest, const LoggedEvent& event) {
  if (digest.learner) digest.learner->add(Gist(event).titled());
  digest.common_types.add(event.type);
  ++digest.count;
}

void finish_learning(Digest& digest) {
  if (!digest.learner) return;
  digest.kinds = KindTable(digest.learner->kinds());
  digest.learner.reset();
  digest.unread = digest.events;
  digest.totals.make_room_for(std::exchange(digest.common_types, {}));
}

void digest_event(Digest& digest, Millis at_ms, const LoggedEvent& event, bool is_alone,
                  ActorSet& actors, Recollection& recollection) {
  const Gist gist(event);
  if (!digest.is_recounting) add_to_totals(digest, at_ms, event, gist);
  Sorted sorted = digest.kinds.sort(gist);
  sorted.is_personal = sorted.is_personal && !is_alert(event) && !event.fact_key;
  const std::string_view brief = event.brief.empty() ? event.json : event.brief;
  Novelty novelty = recollection.of(gist, sorted.shape);
  // What is urgent, and the news of a fact or an alert, is never routine.
  novelty.is_routine = novelty.is_routine && !event.role && !event.fact_key;
  const Listed listed{at_ms, is_alone ? event.json : brief, sorted,
                      digest.kinds.add(at_ms, sorted, brief, novelty)};
  if (is_alone) return list(digest, listed);
  if (event.role == Role::kUrgent && !event.fact_key && digest.urgent.size() < Digest::kMaxUrgent)
    return listed.copy_to(digest.urgent.emplace_back());
  if (!event.fact_key && !event.group) {
    if (sorted.is_personal && digest.count > Digest::kActivityListed) fold(digest, listed, actors);
    return list(digest, listed);
  }

  Line* line = event.fact_key
                   ? count_in_line(digest.facts, digest.facts.size() < Digest::kMaxFacts,
                                   *event.fact_key, listed)
                   : count_in_line(digest.groups, digest.groups.size() < Digest::kMaxGroups,
                                   group_key(event, listed.kind), listed);
  if (line == nullptr) return;
  line->is_urgent = line->is_urgent || (event.role && event.role != Role::kAlert);
  if (event.fact_key) return;
  count_person(digest, *line, sorted, event.actor, actors);
  if (is_alert(event)) keep_alert(digest, *line);
}

void finish_count(Digest& digest, ActorSet& actors) {
  actors.clear();
  if (!std::exchange(digest.is_recounting, true) && digest.kinds.refine()) {
    digest.unread = digest.events;
    digest.facts = digest.groups = digest.folds = {};
    digest.first = digest.newest = digest.urgent = {};
    digest.comment_count = 0;
    return;
  }
  digest.kinds.finish();
  digest.is_done = true;
  if (digest.kinds.is_activity()) return;
  digest.folds.clear();
  if (digest.newest.size() > Digest::kNewestListed)
    digest.newest.erase(digest.newest.begin(), digest.newest.end() - Digest::kNewestListed);
}

void digest_page(Store& store, Digest& digest, bool is_of_one, Recollection& recollection) {
  // Within a step, the same start gives the same end. One event is quicker to read again.
  const Key work = is_of_one ? 0 : hash_of(encode(0, digest)) % kEndKey;
  if (!is_of_one && store.take_carried(work, digest)) {
    digest.is_done = true;
    return;
  }
  ActorSet actors(digest.actors_seen.begin(), digest.actors_seen.end());
  for (bool is_first_page = true; is_first_page && !digest.is_done;) {
    is_first_page = digest.unread.first == digest.events.first;
    std::uint32_t taken = 0;
    take_events(store, digest.unread, kRowsPerPage,
                [&](const LogRow& row, const LoggedEvent& event) {
                  if (++taken > kEventsPerTurn) return false;
                  if (digest.learner) {
                    learn_event(digest, event);
                    return true;
                  }
                  digest_event(digest, row.at_ms, event, is_of_one, actors, recollection);
                  return true;
                });
    if (!store.ok() || digest.unread.size() > 0) break;
    digest.learner ? finish_learning(digest) : finish_count(digest, actors);
  }
  digest.actors_seen.assign(actors.begin(), actors.end());
  if (digest.is_done && !is_of_one) store.carry(work, digest);
}

}  // namespace sumbucket
