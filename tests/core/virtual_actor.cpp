#include "virtual_actor.h"

#include <catch2/catch_test_macros.hpp>

namespace sumbucket::test {

std::vector<TestEvent> numbered(const std::string& prefix, int count, const std::string& stream) {
  std::vector<TestEvent> events;
  events.reserve(count);
  for (int i = 0; i < count; ++i) {
    const std::string name = prefix + std::to_string(i);
    events.push_back({.id = name, .stream = stream, .json = name});
  }
  return events;
}

std::string lines_of(const std::vector<TestEvent>& events) {
  std::string lines;
  for (const TestEvent& event : events) {
    for (const std::string_view field : std::initializer_list<std::string_view>{
             event.id, event.stream, event.type, "", event.urgent ? "1" : "", event.group,
             event.actor, event.key, event.value, "", event.json}) {
      lines.append("\t").append(field);
    }
    lines += '\n';
  }
  return lines;
}

Page VirtualActor::fetch(const Read& read) {
  Page page{read};
  std::size_t bytes = 0;
  for (auto it = records.lower_bound(read.range.from); it != records.end(); ++it) {
    if (it->first >= read.range.to || page.records.size() == read.limit || bytes >= kPageBytes)
      break;
    page.records.push_back({it->first, it->second});
    bytes += it->second.size();
  }
  rows_read += page.records.size();
  return page;
}

void VirtualActor::apply(Commit commit) {
  stored_head = std::move(commit.head);
  wake_ms = commit.wake_ms;
  if (!stored_head) commit.writes.deletes.push_back({0, kEndKey});
  rows_written += 1 + commit.writes.puts.size();
  for (const KeyRange& range : commit.writes.deletes) {
    const std::size_t before = records.size();
    records.erase(records.lower_bound(range.from), records.lower_bound(range.to));
    rows_written += before - records.size();
  }
  for (Record& record : commit.writes.puts) {
    if (record.bytes.size() > 1'000'000) FAIL("A record is over 1 MB");
    records[record.key] = std::move(record.bytes);
  }
}

}  // namespace sumbucket::test
