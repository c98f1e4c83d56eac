// The native side of replay.ts. Standard input holds events as three doubles each: milliseconds,
// account number and type number. Prints the emails sent and the CPU seconds that replay took.
#include <array>
#include <cstdio>
#include <ctime>
#include <vector>

#include "base/hash.h"
#include "replay/replay.h"

int main(int argc, char** argv) {
  using namespace sumbucket;
  // The arguments are the types' names, by number.
  std::vector<std::uint32_t> type_hashes;
  for (int i = 1; i < argc; ++i) type_hashes.push_back(type_hash_of(argv[i]));

  std::vector<Trace::Event> events;
  for (std::array<double, 3> row{}; std::fread(row.data(), sizeof row, 1, stdin) == 1;) {
    events.push_back({static_cast<Millis>(row[0]), static_cast<std::uint32_t>(row[1]),
                      type_hashes.at(static_cast<std::size_t>(row[2]))});
  }

  // The first run warms the caches, as earlier runs do for the WebAssembly side.
  replay_sends(Trace(events), Policy{});
  const std::clock_t start = std::clock();
  const std::size_t emails = replay_sends(Trace(events), Policy{}).size();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("{\"emails\": %zu, \"seconds\": %f}\n", emails, seconds);
}
