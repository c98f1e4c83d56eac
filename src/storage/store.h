#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "storage/record.h"

namespace sumbucket {

// A host stops filling a page once it has this much, which bounds the memory of one read.
inline constexpr std::size_t kPageBytes = std::size_t{4} << 20;

struct Read {
  KeyRange range;
  std::uint32_t limit = 0;

  bool operator==(const Read&) const = default;
};

// The answer to a Read: the range's first records, in key order.
struct Page {
  Read read;
  std::vector<Record> records;
};

// The page that brings back what an earlier run of the step carried. No stored record is in it.
inline constexpr Read kCarried{};

// Committed atomically: first the deletes, then the puts.
struct Writes {
  std::vector<KeyRange> deletes;
  std::vector<Record> puts;
};

// An actor's records as one operation sees them, without any I/O. A read that the host has not
// supplied is noted in `needs`; the host then discards the operation's outcome, fetches those
// pages, and runs it again from the start.
class Store {
 public:
  // With `whole`, which is all the actor's records in key order, every read is answered from that.
  explicit Store(std::span<const Page> pages, const std::vector<Record>* whole = nullptr)
      : pages_(pages), whole_(whole) {}

  // Whether every read so far was answered, with no record missing or damaged.
  bool ok() const { return needs_.empty() && !fault_; }
  const std::vector<Read>& needs() const { return needs_; }
  const std::optional<Fault>& fault() const { return fault_; }
  void fail(Fault fault);
  // For work that can carry on past a damaged record.
  std::optional<Fault> take_fault() { return std::exchange(fault_, std::nullopt); }

  // Calls `visit(key, value)` on the committed records of `range`, until it returns false.
  // Returns false when it could not get that far. Views in a value live as long as the store.
  template <class Value, class Visit>
  bool scan(KeyRange range, std::uint32_t page_limit, Visit visit) {
    while (const Page* page = find_page({range, page_limit})) {
      for (const Record& record : page->records) {
        Value value{};
        if (!parse(record.key, record.bytes, value)) return false;
        if (!visit(record.key, value)) return true;
      }
      if (!has_more(*page)) return true;
      range.from = page->records.back().key + 1;
    }
    return false;
  }

  // As `scan`, but reads no more than one page, for work that is spread over several turns.
  // Returns whether `range` may have records after that page.
  template <class Value, class Visit>
  bool scan_page(KeyRange range, std::uint32_t limit, Visit visit) {
    const Page* page = find_page({range, limit});
    if (page == nullptr || page->records.empty()) return false;
    const Key last = page->records.back().key;
    scan<Value>(range, limit,
                [&](Key key, Value& value) { return visit(key, value) && key != last; });
    return has_more(*page);
  }

  // Unlike `scan`, sees this operation's own puts. None: absent, or not `ok`.
  template <class Value>
  std::optional<Value> get(Key key) {
    const Record* record = find_record(key);
    Value value{};
    if (record == nullptr || !parse(key, record->bytes, value)) return std::nullopt;
    return value;
  }

  // As `get`, for a record that other state refers to.
  template <class Value>
  std::optional<Value> expect(Key key) {
    const std::size_t needs_before = needs_.size();
    std::optional<Value> value = get<Value>(key);
    if (!value && needs_.size() == needs_before) fail(damaged(key, "is missing"));
    return value;
  }

  // None until the host has answered.
  std::optional<bool> is_empty();

  // Returns the record's size in bytes.
  template <class Value>
  std::size_t put(Key key, Value& value) {
    return put_record({key, encode(key, value)});
  }
  void erase(KeyRange range);
  void erase(Key key) { erase({key, key + 1}); }

  // Spares the next run some slow work, if this one ends by asking for a rendering. `key` names
  // the work within this step, and nothing is stored under it.
  template <class Value>
  void carry(Key key, Value& value) {
    to_carry.push_back({key, encode(key, value)});
  }
  // False, with `value` as it was, unless an earlier run carried it and the host gave it back.
  template <class Value>
  bool take_carried(Key key, Value& value) {
    const Record* record = find_carried(key);
    return record != nullptr && parse(key, record->bytes, value = {});
  }
  std::vector<Record> to_carry;

  Writes& writes() { return writes_; }

  // False, having failed the store, for a damaged record.
  template <class Value>
  bool parse(Key key, std::string_view bytes, Value& value) {
    std::optional<Fault> fault = decode(key, bytes, value, upgrades_);
    if (!fault) return true;
    fail(std::move(*fault));
    return false;
  }

 private:
  const Page* find_page(const Read& read);
  const Record* find_record(Key key);
  const Record* find_carried(Key key) const;
  static bool has_more(const Page& page);
  std::size_t put_record(Record record);

  std::span<const Page> pages_;
  const std::vector<Record>* whole_;
  std::forward_list<Page> pages_of_whole_;
  std::vector<Read> needs_;
  std::optional<Fault> fault_;
  Writes writes_;
  Upgrades upgrades_;
};

}  // namespace sumbucket
