#pragma once

#include <span>
#include <string>
#include <string_view>

// The one matcher for the names that users list: types, streams and facts' keys.
namespace sumbucket {

// `*` stands for any text, or none.
bool matches(std::string_view pattern, std::string_view text);
bool matches_any(std::span<const std::string> patterns, std::string_view text);

}  // namespace sumbucket
