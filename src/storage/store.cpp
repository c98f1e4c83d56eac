#include "storage/store.h"

#include <algorithm>

namespace sumbucket {

void Store::fail(Fault fault) {
  if (!fault_) fault_ = std::move(fault);
}

std::optional<bool> Store::is_empty() {
  const Page* page = find_page({{0, kEndKey}, 1});
  if (page == nullptr) return std::nullopt;
  return page->records.empty();
}

void Store::erase(KeyRange range) {
  std::erase_if(writes_.puts, [&](const Record& put) { return range.contains(put.key); });
  writes_.deletes.push_back(range);
}

const Page* Store::find_page(const Read& read) {
  for (const Page& page : pages_) {
    if (page.read == read) return &page;
  }
  if (whole_ == nullptr) {
    needs_.push_back(read);
    return nullptr;
  }
  Page& page = pages_of_whole_.emplace_front(Page{read});
  for (const Record& record : *whole_) {
    if (read.range.contains(record.key) && page.records.size() < read.limit)
      page.records.push_back(record);
  }
  return &page;
}

const Record* Store::find_record(Key key) {
  for (const Record& put : writes_.puts) {
    if (put.key == key) return &put;
  }
  for (const KeyRange& deleted : writes_.deletes) {
    if (deleted.contains(key)) return nullptr;
  }
  const Page* page = find_page({{key, key + 1}, 1});
  return page == nullptr || page->records.empty() ? nullptr : &page->records.front();
}

const Record* Store::find_carried(Key key) const {
  const auto page = std::ranges::find(pages_, kCarried, &Page::read);
  if (page == pages_.end()) return nullptr;
  const auto record = std::ranges::find(page->records, key, &Record::key);
  return record == page->records.end() ? nullptr : &*record;
}

bool Store::has_more(const Page& page) {
  if (page.records.empty() || page.records.back().key + 1 == page.read.range.to) return false;
  std::size_t bytes = 0;
  for (const Record& record : page.records) bytes += record.bytes.size();
  return page.records.size() >= page.read.limit || bytes >= kPageBytes;
}

std::size_t Store::put_record(Record record) {
  std::erase_if(writes_.puts, [&](const Record& put) { return put.key == record.key; });
  return writes_.puts.emplace_back(std::move(record)).bytes.size();
}

}  // namespace sumbucket
