#include "kinds/kinds.h"

namespace sumbucket {

std::optional<std::uint32_t> Kinds::kind_of(const Titled& titled) const {
  return kind_of(titled.type, shape_of_title(titled));
}

std::optional<std::uint32_t> Kinds::kind_of(std::string_view type, const Shape& shape) const {
  return find(type, shape, true);
}

std::optional<std::uint32_t> Kinds::template_of(const Titled& titled) const {
  return find(titled.type, shape_of_title(titled), false);
}

std::optional<std::uint32_t> Kinds::find(std::string_view type_name, const Shape& shape,
                                         bool takes_strays) const {
  const auto type = table_.find_type(type_name);
  if (!type) return std::nullopt;
  if (shape.size > 0) {
    if (const auto kind = table_.find(*type, shape.tokens())) return kind;
  }
  const KindType& known = table_.types[*type];
  const bool belongs = known.pattern_count == 1 || (shape.size == 0 && known.has_untitled);
  return takes_strays || belongs ? table_.find(*type, {}) : std::nullopt;
}

}  // namespace sumbucket
