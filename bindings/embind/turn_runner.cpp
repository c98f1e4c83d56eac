#include "turn_runner.h"

#include <emscripten/bind.h>

namespace sumbucket::js {
namespace {

// Holds six accounts at their limit of ids, and leaves most of a Worker's 128 MB free.
constexpr std::size_t kIdCacheBytes = std::size_t{24} << 20;

IdCache& id_cache() {
  static IdCache cache(kIdCacheBytes);
  return cache;
}

Page page_from(const val& page) {
  return {.read = {{integer<Key>(page["from"]), integer<Key>(page["to"])},
                   integer<std::uint32_t>(page["limit"])},
          .records = vector_from(page["records"], [](const val& record) {
            return Record{integer<Key>(record["key"]), record["bytes"].as<std::string>()};
          })};
}

val read_to_js(const Read& read) {
  return object({{"from", read.range.from},
                 {"to", read.range.to},
                 {"limit", read.limit},
                 {"maxBytes", kPageBytes}});
}

val commit_to_js(const Commit& commit) {
  const auto range = [](const KeyRange& keys) {
    return object({{"from", keys.from}, {"to", keys.to}});
  };
  const auto record = [](const Record& put) {
    return object({{"key", put.key}, {"bytes", bytes(put.bytes)}});
  };
  return object({{"writes", object({{"head", commit.head ? bytes(*commit.head) : val::null()},
                                    {"deletes", array(commit.writes.deletes, range)},
                                    {"puts", array(commit.writes.puts, record)}})},
                 {"wakeAtMs", instant(commit.wake_ms)}});
}

void forget_ids(double token) { id_cache().forget(static_cast<IdCache::Token>(token)); }

void set_id_cache_bytes(double budget_bytes) {
  id_cache().set_budget(static_cast<std::size_t>(budget_bytes));
}

}  // namespace

val run_turn(const val& input, Access access, const std::function<val(Turn&)>& operation) {
  const val stored_head = input["head"];
  const bool exists = !stored_head.isNull();
  const std::string head = exists ? stored_head.as<std::string>() : std::string();
  const std::vector<Page> pages = vector_from(input["pages"], page_from);
  Turn turn({.config = {policy_from(input["policy"]), integer<Millis>(input["retentionMs"])},
             .now_ms = integer<Millis>(input["nowMs"]),
             .head = exists ? std::optional<std::string_view>(head) : std::nullopt,
             .pages = pages,
             .fresh_incarnation = Hash64{integer<std::uint64_t>(input["freshIncarnation"])},
             .cache_token = integer<IdCache::Token>(input["cacheToken"])},
            id_cache());

  const val value = turn.store.ok() ? operation(turn) : val::null();
  if (!turn.store.needs().empty())
    return object({{"needs", array(turn.store.needs(), read_to_js)}});
  if (turn.store.fault()) return object({{"fault", to_js(*turn.store.fault())}});
  if (access == Access::kRead) return object({{"value", value}});
  return object({{"value", value}, {"commit", commit_to_js(commit(turn))}});
}

EMSCRIPTEN_BINDINGS(id_cache) {
  emscripten::function("forgetIds(cacheToken)", &forget_ids);
  emscripten::function("setIdCacheBytes(bytes)", &set_id_cache_bytes);
}

}  // namespace sumbucket::js
