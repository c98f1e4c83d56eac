#pragma once

#include <emscripten/bind.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "policy/policy_settings.h"

namespace sumbucket::js {

using emscripten::val;

EMSCRIPTEN_DECLARE_VAL_TYPE(Numbers);
EMSCRIPTEN_DECLARE_VAL_TYPE(Bytes);
// Such as `{emailCost: 300000}`. Not JSON, which would turn NaN into the null that means "default".
EMSCRIPTEN_DECLARE_VAL_TYPE(PolicyValues);

std::string stringify(const val& value);
val parse(const std::string& json);

// A plain JavaScript value with the `fields` of T. The caller has checked it.
template <class T>
struct In : val {
  explicit In(const val& value) : val(value) {}

  T read() const {
    T value{};
    from_json(stringify(*this), value);
    return value;
  }
};

// The same, on its way out. NaN and the infinities would become null.
template <class T>
struct Out : val {
  explicit Out(const val& value) : val(value) {}
  Out(T value) : val(parse(to_json(value))) {}
};

// A type of js/core/generated/messages.ts, as a module's .d.mts refers to it.
std::string generated_type(std::string_view name);

// Gives an In or an Out its TypeScript type. `type` starts with a name in messages.ts.
template <class Crossing>
void declare(std::string_view type) {
  emscripten::register_type<Crossing>(generated_type(type).c_str());
}

template <class Number>
std::vector<Number> copy_in(const val& typed_array) {
  std::vector<Number> numbers(typed_array["length"].as<std::size_t>());
  val(emscripten::typed_memory_view(numbers.size(), numbers.data())).call<void>("set", typed_array);
  return numbers;
}

Numbers copy_out(const std::vector<double>& numbers);

PolicyChanges policy_changes_from(const PolicyValues& values);

}  // namespace sumbucket::js
