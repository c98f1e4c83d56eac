#pragma once

#include <string>

#include "base/fields.h"
#include "base/time.h"

namespace sumbucket {

// An account or a topic.
struct Addressee {
  bool is_topic = false;
  std::string name;

  bool operator==(const Addressee&) const = default;

  void fields(auto& field) {
    field(1, "isTopic", is_topic);
    field(2, "name", name);
  }
};

// What a webhook source asks for when nobody acknowledges an alert. 0 is never.
struct AlertRules {
  std::string source;
  Millis remind_ms = 0;
  Millis escalate_after_ms = 0;
  Addressee escalate_to;

  void fields(auto& field) {
    field("source", source);
    field("remindMs", remind_ms);
    field("escalateAfterMs", escalate_after_ms);
    field("escalateTo", defaulted(escalate_to));
  }
};

}  // namespace sumbucket
