// Replays of recorded traffic. The other side is js/apps/preview/replay.ts.
#include <algorithm>
#include <vector>

#include "base/hash.h"
#include "convert.h"
#include "ledger/event.h"
#include "recap/memory/report.h"
#include "replay/compare.h"
#include "replay/replay.h"
#include "replay/series_replay.h"
#include "replay/summary.h"
#include "replay/titles.h"
#include "replay/tune.h"

namespace sumbucket::js {
namespace {

EMSCRIPTEN_DECLARE_VAL_TYPE(Columns);
EMSCRIPTEN_DECLARE_VAL_TYPE(RivalSends);
EMSCRIPTEN_DECLARE_VAL_TYPE(OnProgress);

// A column that stores each distinct text once. A trace may lack it.
template <class Index>
class Names {
 public:
  Names(const val& names, const val& indexes) {
    if (names.isUndefined()) return;
    names_.resize(names["length"].as<std::size_t>());
    for (unsigned i = 0; i < names_.size(); ++i) names_[i] = names[i].as<std::string>();
    indexes_ = copy_in<Index>(indexes);
  }

  std::string_view at(std::size_t row) const {
    if (row >= indexes_.size() || indexes_[row] >= names_.size()) return {};
    return names_[indexes_[row]];
  }

 private:
  std::vector<std::string> names_;
  std::vector<Index> indexes_;
};

// A trace's columns, copied in.
class Recording {
 public:
  explicit Recording(const Columns& columns)
      : type_indexes_(copy_in<std::uint32_t>(columns["typeIndexes"])),
        levels_(columns["levels"], columns["levelIndexes"]),
        actors_(columns["actors"], columns["actorIndexes"]),
        groups_(columns["groups"], columns["groupIndexes"]) {
    const val names = columns["types"];
    std::vector<std::uint32_t> type_hashes(names["length"].as<std::size_t>());
    for (unsigned i = 0; i < type_hashes.size(); ++i)
      type_hashes[i] = type_hash_of(types_.emplace_back(names[i].as<std::string>()));
    const auto times_ms = copy_in<double>(columns["timesMs"]);
    const auto accounts = copy_in<std::uint32_t>(columns["accountIndexes"]);
    events_.resize(times_ms.size());
    for (std::size_t i = 0; i < events_.size(); ++i)
      events_[i] = {static_cast<Millis>(times_ms[i]), accounts[i], type_hashes[type_indexes_[i]]};
    if (columns["titleEnds"].isUndefined()) return;
    title_bytes_ = copy_in<std::uint8_t>(columns["titleBytes"]);
    title_ends_ = copy_in<std::uint32_t>(columns["titleEnds"]);
  }

  std::vector<Trace::Event> with_findings(const Policy& policy) && {
    news(policy);
    return std::move(events_);
  }
  std::vector<TraceNews> news(const Policy& policy) {
    if (title_bytes_.empty()) return {};
    return look_through(events_, title_of(), policy);
  }
  Memory memory(const Policy& policy, std::size_t email) {
    return title_bytes_.empty() ? Memory() : memory_at(events_, title_of(), policy, email);
  }
  std::vector<std::uint32_t> kinds() const { return kinds_of(events_, title_of()); }

 private:
  TitleOf title_of() const {
    return [this](std::uint32_t row) {
      const std::optional<Level> level = level_named(levels_.at(row));
      Observation event{.titled = {.type = types_[type_indexes_[row]],
                                   .actor = actors_.at(row),
                                   .group = groups_.at(row),
                                   .is_severe = level >= Level::kError},
                        .level = level};
      if (row >= title_ends_.size()) return event;
      const std::size_t end = std::min<std::size_t>(title_ends_[row], title_bytes_.size());
      const std::size_t start = row == 0 ? 0 : std::min<std::size_t>(title_ends_[row - 1], end);
      event.titled.title = {reinterpret_cast<const char*>(title_bytes_.data()) + start,
                            end - start};
      return event;
    };
  }

  std::vector<Trace::Event> events_;
  std::vector<std::string> types_;
  std::vector<std::uint32_t> type_indexes_;
  Names<std::uint8_t> levels_;
  Names<std::uint32_t> actors_;
  Names<std::uint32_t> groups_;
  std::vector<std::uint8_t> title_bytes_;
  std::vector<std::uint32_t> title_ends_;
};

// Check the values with `checkPolicy` first.
Policy policy_from(const PolicyValues& values) {
  return changed(Policy{}, policy_changes_from(values));
}

Trace trace_from(const Columns& columns, const PolicyValues& values) {
  // The columns are freed before the arrivals are made.
  const std::vector<Trace::Event> events = Recording(columns).with_findings(policy_from(values));
  return Trace(events);
}

Numbers trace_kinds(const Columns& columns) {
  const std::vector<std::uint32_t> kinds = Recording(columns).kinds();
  return copy_out({kinds.begin(), kinds.end()});
}

Out<std::vector<TraceNews>> trace_news(const Columns& columns, const PolicyValues& values) {
  return Recording(columns).news(policy_from(values));
}

// These two are of the trace's first account.
Bytes trace_memory(const Columns& columns, const PolicyValues& values, unsigned email) {
  Memory memory = Recording(columns).memory(policy_from(values), email);
  Writer writer;
  writer.put_contents(memory);
  const std::string& bytes = writer.bytes();
  const val view(emscripten::typed_memory_view(
      bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data())));
  return Bytes(view.call<val>("slice"));
}

Out<std::vector<KindReport>> remembered_kinds(const Columns& columns, const PolicyValues& values) {
  const Memory memory = Recording(columns).memory(policy_from(values), SIZE_MAX);
  std::vector<KindReport> reports;
  append_reports(memory, std::string(kDefaultStream), memory.ages().newest_ms, reports);
  return reports;
}

Out<Summary> summarize_trace(const Columns& columns, const PolicyValues& values) {
  return summarize(trace_from(columns, values), policy_from(values));
}

Out<Comparison> compare_trace(const Columns& columns, const PolicyValues& values) {
  return compare(trace_from(columns, values), policy_from(values));
}

RivalSends rival_sends(const Columns& columns, const PolicyValues& values) {
  const val rivals = val::array();
  for (const SendTimes& sends :
       rival_send_times(trace_from(columns, values), policy_from(values))) {
    std::vector<double> times(sends.at_ms.size());
    std::ranges::transform(sends.at_ms, times.begin(), in_seconds);
    val rival = val::object();
    rival.set("name", sends.name);
    rival.set("times", copy_out(times));
    rivals.call<void>("push", rival);
  }
  return RivalSends(rivals);
}

Out<Tuning> tune_trace(const Columns& columns, const PolicyValues& values,
                       const OnProgress& on_progress) {
  return tune(trace_from(columns, values), policy_from(values),
              [&](std::size_t done, std::size_t total) {
                on_progress(static_cast<double>(done) / static_cast<double>(total));
              });
}

std::string reason_name(unsigned number) {
  return std::string(name_of(static_cast<Reason>(number)));
}

// Both row sources hand out a Float64Array of rows laid end to end, and an empty one at the end.
constexpr std::size_t kRowsPerPage = 4096;

class SendRows {
 public:
  SendRows(const Columns& columns, const PolicyValues& values) {
    const Trace trace = trace_from(columns, values);
    sends_ = replay_sends(trace, policy_from(values));
  }

  // time, account, count, reason
  Numbers next_page() {
    std::vector<double> page;
    for (std::size_t row = 0; row < kRowsPerPage && next_ < sends_.size(); ++row) {
      const Send& send = sends_[next_++];
      for (const double cell :
           {in_seconds(send.at_ms), static_cast<double>(send.account),
            static_cast<double>(send.count), static_cast<double>(send.reason)}) {
        page.push_back(cell);
      }
    }
    return copy_out(page);
  }

 private:
  std::vector<Send> sends_;
  std::size_t next_ = 0;
};

class SeriesRows {
 public:
  SeriesRows(const Columns& columns, const PolicyValues& values)
      : trace_(trace_from(columns, values)), replay_(trace_, policy_from(values)) {}

  // time, account, count, speed, acceleration, pending, bucket size
  Numbers next_page() {
    std::vector<double> page;
    for (std::size_t i = 0; i < kRowsPerPage; ++i) {
      const std::optional<SeriesRow> row = replay_.next();
      if (!row) break;
      const auto& sample = row->sample;
      for (const double cell :
           {in_seconds(row->minute_ms), static_cast<double>(row->account),
            static_cast<double>(sample.count), sample.speed, sample.acceleration,
            static_cast<double>(row->pending), static_cast<double>(row->bucket_size)}) {
        page.push_back(cell);
      }
    }
    return copy_out(page);
  }

 private:
  Trace trace_;
  SeriesReplay replay_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(replay) {
  emscripten::register_type<Columns>(
      "{ timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; "
      "types: readonly string[]; titleBytes?: Uint8Array | undefined; "
      "titleEnds?: Uint32Array | undefined }");
  emscripten::register_type<RivalSends>("{ name: string; times: Float64Array }[]");
  emscripten::register_type<OnProgress>("(share: number) => void");
  declare<Out<Summary>>("Summary");
  declare<Out<Comparison>>("Comparison");
  declare<Out<std::vector<TraceNews>>>("TraceNews[]");
  declare<Out<std::vector<KindReport>>>("KindReport[]");
  declare<Out<Tuning>>("Tuning");
  emscripten::function("summarizeTrace(trace, policy)", &summarize_trace);
  emscripten::function("compareTrace(trace, policy)", &compare_trace);
  emscripten::function("rivalSends(trace, policy)", &rival_sends);
  emscripten::function("tuneTrace(trace, policy, onProgress)", &tune_trace);
  emscripten::function("traceKinds(trace)", &trace_kinds);
  emscripten::function("traceNews(trace, policy)", &trace_news);
  emscripten::function("traceMemory(trace, policy, email)", &trace_memory);
  emscripten::function("rememberedKinds(trace, policy)", &remembered_kinds);
  emscripten::function("reasonName(number)", &reason_name);
  emscripten::class_<SendRows>("SendRows")
      .constructor<const Columns&, const PolicyValues&>()
      .function("nextPage", &SendRows::next_page);
  emscripten::class_<SeriesRows>("SeriesRows")
      .constructor<const Columns&, const PolicyValues&>()
      .function("nextPage", &SeriesRows::next_page);
}

}  // namespace sumbucket::js
