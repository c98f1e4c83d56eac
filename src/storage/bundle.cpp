#include "storage/bundle.h"

#include <algorithm>

namespace sumbucket {
namespace {

// Room for a week of a few emails a day, for one that is frozen, and for the memory of their kinds.
constexpr std::size_t kMaxBundledRecords = 65;
constexpr std::size_t kMaxBundleBytes = 64'000;

}  // namespace

void Bundle::apply(Writes writes) {
  for (const Record& put : writes.puts) writes.deletes.push_back({put.key, put.key + 1});
  std::erase_if(records, [&](const Record& record) {
    return std::ranges::any_of(writes.deletes,
                               [&](const KeyRange& range) { return range.contains(record.key); });
  });
  for (Record& put : writes.puts) {
    const auto place = std::ranges::lower_bound(records, put.key, {}, &Record::key);
    records.insert(place, std::move(put));
  }
}

bool Bundle::is_small() const {
  std::size_t bytes = head.size();
  for (const Record& record : records) bytes += record.bytes.size();
  return records.size() <= kMaxBundledRecords && bytes <= kMaxBundleBytes;
}

bool is_bundle(std::string_view stored_head) {
  return stored_head.starts_with(static_cast<char>(kFormatVersion)) &&
         Reader(stored_head.substr(1)).take_varint() >> 2 == Bundle::kHeadTag;
}

}  // namespace sumbucket
