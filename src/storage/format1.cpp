// Frozen: users' data is in this format. It had no tags, so each field gets its place as its tag,
// counted from 1. It names none of today's types, which are therefore free to change.
#include "storage/format1.h"

namespace sumbucket {
namespace {

// A layout spells what was written, in order:
//
//     v  a varint              *x  a count, and that many x    {...}  a type's fields
//     h  eight bytes           ?x  0, or 1 and an x            !      the type ends here, if the
//     s  a size and text       3x  three x                            field before was 0 or empty
//     n  a varint that counts  #x  as many x as the last n     A-Z    one of the parts below
std::string_view part_named(char name) {
  switch (name) {
    case 'R':  // RecallLedger
      return "{v{vvv}{vvv}*vvvv}";
    case 'C':  // PolicyChange
      return "{s?h}";
    case 'G':  // GapHistory
      return "{8v8v}";
    case 'S':  // Stream, with its Series, Pace, Bucket and Budget
      return "{{v!vvvnv#{vhh}}{vvvvvvvhhhhG8G}vvvvvv{*v}}";
    case 'T':  // Totals
      return "{*{sv}v}";
    case 'L':  // Lane
      return "{s!vS{v*v}vvv{vT}v?v}";
    case 'O':  // OutboxEntry
      return "{vvvvvvvv?vvvvvvs}";
    case 'F':  // Fact
      return "{ssvv}";
    default:  // 'D', a Line of a Digest
      return "{hv{vs}*svv}";
  }
}

std::string_view head_layout(std::string_view actor_class) {
  if (actor_class == "account")
    return "{hRsvv{s?{vv}?{vv}v*s}*{s*C*C}v{vvvvvvvvvvvvvv}*L*Ov{vvv}{vvv}*{hvv}vvsvvvv}";
  if (actor_class == "topic") return "{hRvvvvvvv*{svvvvvv}vvv}";
  if (actor_class == "address") return "{h?{ssv}*h*{sssv}vv}";
  if (actor_class == "pacer") return "{hh3hvv?h*{vv}v?{vsvv}v}";
  if (actor_class == "index") return "{h{vvvv}vv}";
  return actor_class == "alerts" ? "{h*{hvvv}}" : "";
}

std::string_view record_layout(Space space) {
  switch (space) {
    case 1:  // Ids
      return "*{hv}";
    case 2:  // Facts
      return "*F";
    case 8:  // An email
      return "{s{vvv}vv{vT}Tvvvvvvvsssvss}";
    case 9:  // A digest
      return "{{vvv}T{vv24v}vv*D*D*{vs}*{vs}*h}";
    case 10:  // Rules
      return "*{s*{vssv}ss}";
    case 16:  // A row of a topic's backlog
      return "{sv}";
    case 17:  // Subscribers
      return "*{ss*s*svvvs}";
    case 24:  // A page of the index
      return "*{s{svvvvs}vh}";
    case 25:  // Usage in a half hour,
    case 26:  // and in all
      return "{vvvv}";
    default:  // A log row
      return space == 3 || space >= 64 ? "{v*{?h?h?hssss}v*h*F}" : "";
  }
}

bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }

// Takes the layout of one value off the front of `layout`.
std::string_view take_item(std::string_view& layout) {
  std::size_t size = layout.find_first_not_of("?*#0123456789");
  for (int depth = 0; size < layout.size();) {
    const char symbol = layout[size++];
    depth += (symbol == '{' ? 1 : 0) - (symbol == '}' ? 1 : 0);
    if (depth == 0) break;
  }
  const std::string_view item = layout.substr(0, size);
  layout.remove_prefix(size);
  return item;
}

// Its recursion follows the layouts above, never the input.
// NOLINTBEGIN(misc-no-recursion)
class Upgrade {
 public:
  explicit Upgrade(std::string_view fields) : in_(fields) {}

  std::optional<std::string> of(std::string_view layout) {
    copy_contents(layout);
    if (!in_.ok() || !in_.is_at_end()) return std::nullopt;
    return std::move(out_.bytes());
  }

 private:
  void copy_contents(std::string_view item) {
    if (item.front() == '{') return copy_fields(item.substr(1, item.size() - 2));
    if (item.front() == '*') return copy_list(item.substr(1), in_.take_varint());
    if (item.front() == '#') return copy_list(item.substr(1), counted_);
    if (!is_digit(item.front())) return copy_contents(part_named(item.front()));
    std::uint64_t count = 0;
    for (; is_digit(item.front()); item.remove_prefix(1)) count = count * 10 + (item.front() - '0');
    copy_list(item, count);
  }

  void copy_list(std::string_view item, std::uint64_t count) {
    for (; count > 0 && in_.ok(); --count) copy_value(item);
  }

  void copy_fields(std::string_view layout) {
    for (std::uint32_t tag = 1; !layout.empty(); ++tag) {
      std::string_view item = take_item(layout);
      if (item.front() == '?') {
        if (in_.take_varint() == 0) continue;
        item.remove_prefix(1);
      }
      const bool is_varint = item == "v" || item == "n";
      out_.put_tag(tag, is_varint ? Wire::kVarint : item == "h" ? Wire::kEightBytes : Wire::kSized);
      const bool is_set = copy_value(item);
      if (!layout.starts_with('!')) continue;
      layout.remove_prefix(is_set ? 1 : layout.size());
    }
  }

  // False for 0, and for empty text.
  bool copy_value(std::string_view item) {
    if (item == "v" || item == "n") {
      const std::uint64_t number = in_.take_varint();
      if (item == "n") counted_ = number;
      out_.put_varint(number);
      return number != 0;
    }
    if (item == "s") {
      const std::string_view text = in_.take_text();
      out_.put_text(text);
      return !text.empty();
    }
    if (item == "h") {
      out_.put_eight_bytes(in_.take_eight_bytes());
    } else {
      const std::size_t start = out_.open_sized();
      copy_contents(item);
      out_.close_sized(start);
    }
    return true;
  }

  Reader in_;
  Writer out_;
  std::uint64_t counted_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::optional<std::string> upgrade_format_1(Key key, std::string_view actor_class,
                                            std::string_view fields) {
  const std::string_view layout =
      key == kHeadKey ? head_layout(actor_class) : record_layout(space_of(key));
  if (layout.empty()) return std::nullopt;
  return Upgrade(fields).of(layout);
}

}  // namespace sumbucket
