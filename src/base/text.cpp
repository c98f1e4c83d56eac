#include "base/text.h"

namespace sumbucket {

std::string shortened(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  constexpr std::string_view kCut = "…";
  const auto is_inside = [&](std::size_t at) {
    return at < text.size() && (text[at] & 0xC0) == 0x80;
  };
  std::size_t end = text.size() - max_bytes * 3 / 10;
  std::size_t start = max_bytes - (text.size() - end) - kCut.size();
  while (start > 0 && is_inside(start)) --start;
  while (is_inside(end)) ++end;
  return std::string(text.substr(0, start)).append(kCut).append(text.substr(end));
}

}  // namespace sumbucket
