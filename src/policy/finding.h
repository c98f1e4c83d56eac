#pragma once

namespace sumbucket {

// What a look found in one arrival. See recap/memory/memory.h.
struct Finding {
  bool has_repeat : 1 = false;
  bool has_other : 1 = false;
  bool has_new_kind : 1 = false;
  bool has_surge : 1 = false;
  bool has_new_type : 1 = false;

  // False for events that no look has read, as in a trace without titles.
  bool is_made() const { return has_repeat || has_other; }
  bool is_repeat() const { return has_repeat && !has_other; }

  Finding operator|(const Finding& other) const {
    return {has_repeat || other.has_repeat, has_other || other.has_other,
            has_new_kind || other.has_new_kind, has_surge || other.has_surge,
            has_new_type || other.has_new_type};
  }
};

}  // namespace sumbucket
