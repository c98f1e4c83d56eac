#include "base/json.h"

#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sumbucket {
namespace {

const rapidjson::Value& value_at(const void* node) {
  return *static_cast<const rapidjson::Value*>(node);
}

rapidjson::SizeType length_of(std::string_view text) {
  return static_cast<rapidjson::SizeType>(text.size());
}

}  // namespace

JsonValue::Type JsonValue::type() const {
  if (node_ == nullptr) return Type::kMissing;
  const rapidjson::Value& value = value_at(node_);
  if (value.IsNumber()) return Type::kNumber;
  if (value.IsString()) return Type::kText;
  if (value.IsBool()) return Type::kBoolean;
  if (value.IsArray()) return Type::kList;
  return value.IsObject() ? Type::kObject : Type::kNull;
}

bool JsonValue::boolean() const { return node_ != nullptr && value_at(node_).IsTrue(); }

double JsonValue::number() const {
  return type() == Type::kNumber ? value_at(node_).GetDouble() : 0;
}

std::string_view JsonValue::text() const {
  if (type() != Type::kText) return {};
  return {value_at(node_).GetString(), value_at(node_).GetStringLength()};
}

std::size_t JsonValue::size() const {
  if (type() == Type::kList) return value_at(node_).Size();
  return type() == Type::kObject ? value_at(node_).MemberCount() : 0;
}

JsonValue JsonValue::at(std::size_t index) const {
  if (index >= size()) return JsonValue();
  const rapidjson::Value& value = value_at(node_);
  const auto offset = static_cast<std::ptrdiff_t>(index);
  return JsonValue(value.IsArray() ? &value.Begin()[offset] : &value.MemberBegin()[offset].value);
}

std::string_view JsonValue::name_at(std::size_t index) const {
  if (type() != Type::kObject || index >= size()) return {};
  return JsonValue(&value_at(node_).MemberBegin()[static_cast<std::ptrdiff_t>(index)].name).text();
}

JsonValue JsonValue::member(std::string_view name) const {
  if (type() != Type::kObject) return JsonValue();
  const rapidjson::Value& value = value_at(node_);
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): its length is given.
  const auto found = value.FindMember(rapidjson::Value(name.data(), length_of(name)));
  return JsonValue(found == value.MemberEnd() ? nullptr : &found->value);
}

std::string JsonValue::json() const {
  if (node_ == nullptr) return "null";
  rapidjson::StringBuffer buffer;
  rapidjson::Writer writer(buffer);
  value_at(node_).Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

// A step or an event fits `room`, with its text and the parser's stacks, and so is one allocation.
struct JsonDocument::Parsed {
  using Pool = rapidjson::MemoryPoolAllocator<>;
  static constexpr std::size_t kStackBytes = 1024;

  alignas(std::max_align_t) std::array<char, 4096> room;
  Pool pool{room.data(), room.size()};
  rapidjson::GenericDocument<rapidjson::UTF8<>, Pool, Pool> document{&pool, kStackBytes, &pool};
};

JsonDocument::JsonDocument(std::string_view json)
    : parsed_(std::make_unique_for_overwrite<Parsed>()) {
  // Parsing a copy in place is faster than having each string copied out.
  auto* text = static_cast<char*>(parsed_->pool.Malloc(json.size() + 1));
  *std::ranges::copy(json, text).out = '\0';
  // Iterative, so that no depth of nesting overflows the stack.
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseFullPrecisionFlag;
  parsed_->document.ParseInsitu<kFlags>(text);
}

JsonDocument::~JsonDocument() = default;

JsonValue JsonDocument::root() const {
  const rapidjson::Value* root = &parsed_->document;
  return JsonValue(parsed_->document.HasParseError() ? nullptr : root);
}

struct JsonWriter::Written {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer};
};

JsonWriter::JsonWriter() : written_(std::make_unique<Written>()) {}
JsonWriter::~JsonWriter() = default;

void JsonWriter::null() { written_->writer.Null(); }
void JsonWriter::boolean(bool value) { written_->writer.Bool(value); }
void JsonWriter::integer(std::int64_t value) { written_->writer.Int64(value); }

void JsonWriter::number(double value) {
  if (!std::isfinite(value)) return null();
  written_->writer.Double(value);
}

void JsonWriter::text(std::string_view value) {
  written_->writer.String(value.empty() ? "" : value.data(), length_of(value));
}

void JsonWriter::raw(std::string_view json) {
  written_->writer.RawValue(json.data(), json.size(), rapidjson::kObjectType);
}

void JsonWriter::begin_list() { written_->writer.StartArray(); }
void JsonWriter::end_list() { written_->writer.EndArray(); }
void JsonWriter::begin_object() { written_->writer.StartObject(); }
void JsonWriter::name(std::string_view name) { text(name); }
void JsonWriter::end_object() { written_->writer.EndObject(); }

std::string JsonWriter::json() const {
  return {written_->buffer.GetString(), written_->buffer.GetSize()};
}

}  // namespace sumbucket
