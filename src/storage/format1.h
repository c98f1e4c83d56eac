#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/record.h"

namespace sumbucket {

// The fields of a format 1 record, as format 2 writes them; none if they are malformed.
// `actor_class` tells the heads apart, which all have one key.
std::optional<std::string> upgrade_format_1(Key key, std::string_view actor_class,
                                            std::string_view fields);

}  // namespace sumbucket
