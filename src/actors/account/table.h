#pragma once

#include <optional>
#include <string>
#include <utility>

#include "storage/store.h"

namespace sumbucket {

// A part of the head that can grow. It stays in the head while it is small, and otherwise has a
// record, which only the turns that need it read. `Turn::open` gives its rows.
template <class Rows>
struct Table {
  static constexpr std::size_t kMaxBytesInHead = 2000;

  Rows rows;  // Empty unless it is open.
  bool is_in_record = false;
  std::optional<std::string> as_read;

  bool is_open() const { return !is_in_record || as_read; }
  bool empty() const { return is_open() && rows.empty(); }

  // Call before the head is encoded.
  void close(Store& store, Key key) {
    const std::string bytes = rows.empty() ? "" : encode(key, rows);
    if (is_open() && bytes.size() <= kMaxBytesInHead) {
      if (std::exchange(is_in_record, false)) store.erase(key);
      return;
    }
    if (is_open() && bytes != as_read) store.put(key, rows);
    *this = {.is_in_record = true};
  }

  void fields(auto& field) {
    field(1, rows);
    field(2, is_in_record);
  }
};

}  // namespace sumbucket
