#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "base/fields.h"
#include "base/iso_time.h"
#include "base/json.h"
#include "base/time.h"

// Messages are JSON, written and read by a type's `fields`.
namespace sumbucket {

class MessageWriter : public NamedFields<MessageWriter> {
 public:
  void named(const char* name, auto& member) {
    json.name(name);
    put(member);
  }
  void require(bool /*is_valid*/) {}

  template <class Given>
  void put(Given& value) {
    using T = std::remove_const_t<Given>;
    if constexpr (std::is_same_v<T, Nothing>) {
      json.null();
    } else if constexpr (std::is_same_v<T, RawJson>) {
      json.raw(value.json);
    } else if constexpr (std::is_same_v<T, bool>) {
      json.boolean(value);
    } else if constexpr (Named<T>) {
      json.text(name_of(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      json.number(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      json.integer(static_cast<std::int64_t>(value));
    } else if constexpr (Text<T>) {
      json.text(value);
    } else if constexpr (Optional<T>) {
      value ? put(*value) : json.null();
    } else if constexpr (HasLook<T>) {
      put_as<T::kAs>(value.value);
    } else if constexpr (List<T>) {
      json.begin_list();
      for (auto& item : value) put(item);
      json.end_list();
    } else {
      json.begin_object();
      value.fields(*this);
      json.end_object();
    }
  }

  JsonWriter json;

 private:
  template <Look kLook, class T>
  void put_as(T& value) {
    if constexpr (kLook == Look::kDictionary) {
      json.begin_object();
      for (auto& item : value) {
        json.name(item.name);
        put(item.value);
      }
      json.end_object();
    } else if constexpr (kLook == Look::kInstant) {
      json.text(iso_text(value));
    } else if constexpr (kLook == Look::kDefaulted) {
      put(value);
    } else if constexpr (Text<T>) {
      value.empty() ? json.null() : put(value);
    } else {
      value == kNever ? json.null() : put(value);
    }
  }
};

// A member that is missing stays as it is. One of another type fails the reading.
class MessageReader : public NamedFields<MessageReader> {
 public:
  void named(const char* name, auto& member) {
    const JsonValue value = object_.member(name);
    if (value.type() != Type::kMissing) take(value, member);
  }
  void require(bool is_valid) { ok_ = ok_ && is_valid; }
  bool ok() const { return ok_; }

  template <class T>
  void take(JsonValue json, T& value) {
    if constexpr (std::is_same_v<T, Nothing>) {
      return;
    } else if constexpr (std::is_same_v<T, RawJson>) {
      value.json = json.json();
    } else if constexpr (std::is_same_v<T, bool>) {
      value = expect(json, Type::kBoolean).boolean();
    } else if constexpr (Named<T>) {
      const auto& names = names_of(value);
      const auto name = std::ranges::find(names, json.text());
      require(name != names.end());
      if (ok_) value = static_cast<T>(name - names.begin());
    } else if constexpr (std::is_floating_point_v<T>) {
      value = expect(json, Type::kNumber).number();
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(whole<std::underlying_type_t<T>>(json));
    } else if constexpr (std::is_integral_v<T>) {
      value = whole<T>(json);
    } else if constexpr (Text<T>) {
      static_assert(std::is_same_v<T, std::string>, "A view would outlive its document");
      value = expect(json, Type::kText).text();
    } else if constexpr (Optional<T>) {
      // Twice optional, it tells "leave as it is" from "remove".
      if (json.type() != Type::kNull || Optional<typename T::value_type>)
        take(json, value.emplace());
    } else if constexpr (HasLook<T>) {
      if (json.type() != Type::kNull) take_as<T::kAs>(json, value.value);
    } else if constexpr (List<T>) {
      value.resize(expect(json, Type::kList).size());
      for (std::size_t index = 0; index < value.size(); ++index) take(json.at(index), value[index]);
    } else {
      const JsonValue outer = object_;
      object_ = expect(json, Type::kObject);
      value.fields(*this);
      object_ = outer;
    }
  }

 private:
  using Type = JsonValue::Type;

  JsonValue expect(JsonValue json, Type type) {
    require(json.type() == type);
    return json;
  }

  template <class T>
  T whole(JsonValue json) {
    return to_whole<T>(expect(json, Type::kNumber).number());
  }

  template <Look kLook, class T>
  void take_as(JsonValue json, T& value) {
    if constexpr (kLook == Look::kDictionary) {
      value.resize(expect(json, Type::kObject).size());
      for (std::size_t index = 0; index < value.size(); ++index) {
        value[index].name = json.name_at(index);
        take(json.at(index), value[index].value);
      }
    } else if constexpr (kLook == Look::kInstant) {
      value = parse_iso(json.text());
      require(value != kNever);
    } else {
      take(json, value);
    }
  }

  JsonValue object_;
  bool ok_ = true;
};

template <class T>
std::string to_json(T&& value) {
  MessageWriter writer;
  writer.put(value);
  return writer.json.json();
}

// False if it is not JSON, or not of this type.
template <class T>
bool from_json(std::string_view json, T& value) {
  const JsonDocument document(json);
  MessageReader reader;
  reader.take(document.root(), value);
  return reader.ok() && document.root().type() != JsonValue::Type::kMissing;
}

}  // namespace sumbucket
