#include "tfdig/base/value.h"

namespace tfdig {

Value::Value() = default;
Value::Value(std::nullptr_t) {}
Value::Value(double number) : data_(number) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(Array items) : data_(std::move(items)) {}
Value::Value(Members members) : data_(std::move(members)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::Object(std::initializer_list<Member> members) { return Members(members); }

Value& Value::Set(std::string_view key, Value value) {
  if (is_null()) data_ = Members();
  auto& members = std::get<Members>(data_);
  for (Member& member : members) {
    if (member.first == key) {
      member.second = std::move(value);
      return *this;
    }
  }
  members.emplace_back(key, std::move(value));
  return *this;
}

Value& Value::SetAll(const Value& object) {
  if (const auto* members = object.get_if<Members>()) {
    for (const auto& [key, value] : *members) Set(key, value);
  }
  return *this;
}

Value& Value::Push(Value item) {
  if (is_null()) data_ = Array();
  std::get<Array>(data_).push_back(std::move(item));
  return *this;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value null;
  if (const auto* members = get_if<Members>()) {
    for (const Member& member : *members) {
      if (member.first == key) return member.second;
    }
  }
  return null;
}

std::optional<double> Value::number() const {
  if (const auto* real = get_if<double>()) return *real;
  if (const auto* whole = get_if<int64_t>()) return static_cast<double>(*whole);
  if (const auto* natural = get_if<uint64_t>()) return static_cast<double>(*natural);
  return std::nullopt;
}

}  // namespace tfdig
