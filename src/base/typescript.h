#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/fields.h"

namespace sumbucket {

// The TypeScript types of messages, from their `fields`. tools/write_types.cpp prints them.
class TypeScript : public NamedFields<TypeScript> {
 public:
  // What the core reads gets `Input` after its name, as a sender may leave more of it out.
  enum class Way : std::uint8_t { kIn, kOut };

  template <class T>
  std::string type_of(Way way) {
    way_ = way;
    return type_of<T>();
  }

  template <class T>
  void named(const char* name, T& /*member*/) {
    using Member = std::remove_const_t<T>;
    const bool may_be_missing = way_ == Way::kIn && (Optional<Member> || is_lenient<Member>());
    const std::string type = type_of<Member>();
    members_ +=
        "  " + (name + (may_be_missing ? "?: " + type + " | undefined" : ": " + type)) + ";\n";
  }
  void require(bool /*is_valid*/) {}

  std::map<std::string, std::string> interfaces;  // Their members, by name.
  std::string clash;                              // A name that two different types have.

 private:
  template <class T>
  static constexpr bool is_lenient() {
    if constexpr (HasLook<T>) return T::kAs != Look::kDictionary;
    return false;
  }

  // GCC and Clang both write "T = a::b::Name" in a function's signature.
  template <class T>
  static std::string name_of_type() {
    std::string_view name = __PRETTY_FUNCTION__;
    name = name.substr(name.find("T = "));
    name = name.substr(0, name.find_first_of(";]"));
    return std::string(name.substr(name.rfind(':') + 1));
  }

  template <class Given>
  std::string type_of() {
    using T = std::remove_cvref_t<Given>;
    if constexpr (std::is_same_v<T, Nothing>) {
      return "null";
    } else if constexpr (std::is_same_v<T, RawJson>) {
      return "unknown";
    } else if constexpr (std::is_same_v<T, bool>) {
      return "boolean";
    } else if constexpr (Named<T>) {
      std::string names;
      for (const std::string_view name : names_of(T{}))
        names.append(names.empty() ? "\"" : " | \"").append(name).append("\"");
      return names;
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      return "number";
    } else if constexpr (Text<T>) {
      return "string";
    } else if constexpr (Optional<T>) {
      return type_of<typename T::value_type>() +
             (Optional<typename T::value_type> ? "" : " | null");
    } else if constexpr (HasLook<T>) {
      return type_as<T::kAs, std::remove_cvref_t<decltype(T::value)>>();
    } else if constexpr (List<T>) {
      return "Array<" + type_of<typename T::value_type>() + ">";
    } else {
      return declare<T>();
    }
  }

  template <Look kLook, class T>
  std::string type_as() {
    if constexpr (kLook == Look::kDictionary) {
      return "Record<string, " + type_of<decltype(T::value_type::value)>() + ">";
    } else if constexpr (kLook == Look::kInstant) {
      return "string";
    } else {
      return type_of<T>() + (kLook == Look::kNullable ? " | null" : "");
    }
  }

  template <class T>
  std::string declare() {
    std::string name = name_of_type<T>() + (way_ == Way::kIn ? "Input" : "");
    std::string outer;
    members_.swap(outer);
    T value{};
    value.fields(*this);
    if (interfaces.try_emplace(name, members_).first->second != members_) clash = name;
    members_.swap(outer);
    return name;
  }

  Way way_ = Way::kOut;
  std::string members_;
};

}  // namespace sumbucket
