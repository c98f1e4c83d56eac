#pragma once

#include <cmath>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash.h"
#include "replay/trace.h"

namespace sumbucket {

// Reads a clean file: the header `time,account,type`, times in seconds, and no quoting.
inline Trace read_trace_file(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line) || line != "time,account,type") {
    throw std::runtime_error(path + ": expected a file that starts with time,account,type");
  }
  std::unordered_map<std::string, std::uint32_t> accounts;
  std::vector<Trace::Event> events;
  while (std::getline(file, line)) {
    const std::size_t time_end = line.find(',');
    const std::size_t account_end = line.find(',', time_end + 1);
    char* number_end = nullptr;
    const double seconds = std::strtod(line.c_str(), &number_end);
    if (account_end == std::string::npos || number_end != line.c_str() + time_end) {
      throw std::runtime_error(path + ": cannot read line " + std::to_string(events.size() + 2));
    }
    const std::string account = line.substr(time_end + 1, account_end - time_end - 1);
    events.push_back({std::llround(seconds * kSecondMs),
                      accounts.try_emplace(account, accounts.size()).first->second,
                      type_hash_of(std::string_view(line).substr(account_end + 1))});
  }
  return Trace(events);
}

}  // namespace sumbucket
