#include "tfdig/proto/json_scalar.h"

#include <charconv>
#include <cmath>
#include <utility>

#include "tfdig/io/base64.h"

namespace tfdig {
namespace {

template <typename T>
std::optional<T> WholeTextAs(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// Also 1.0 and 1e3, as far as a double is exact.
template <typename T>
std::optional<T> IntegerFrom(std::string_view text) {
  if (const auto exact = WholeTextAs<T>(text)) return exact;
  const auto real = WholeTextAs<double>(text);
  if (!real || *real != std::trunc(*real) || std::abs(*real) >= 0x1p53) return std::nullopt;
  const auto number = static_cast<int64_t>(*real);
  return std::in_range<T>(number) ? std::optional(static_cast<T>(number)) : std::nullopt;
}

std::optional<float> FloatFrom(std::string_view text) {
  if (const auto number = WholeTextAs<float>(text)) return number;
  const auto tiny = WholeTextAs<double>(text);
  return tiny && std::abs(*tiny) < 1 ? std::optional(static_cast<float>(*tiny)) : std::nullopt;
}

std::optional<int> EnumFrom(std::string_view text, const google::protobuf::EnumDescriptor& type) {
  if (const auto* known = type.FindValueByName(std::string(text))) return known->number();
  return IntegerFrom<int32_t>(PresentSpelling(text).value_or(text));
}

std::optional<bool> BoolFrom(const JsonScalar& scalar) {
  if (scalar.type != JsonScalar::kBoolean) return std::nullopt;
  return scalar.text == "true";
}

std::optional<std::string> StringFrom(const JsonScalar& scalar, const FieldDescriptor& field) {
  if (scalar.type != JsonScalar::kString) return std::nullopt;
  if (field.type() == FieldDescriptor::TYPE_STRING) return std::string(scalar.text);
  return DecodeBase64(scalar.text);
}

template <typename T>
using Setter = void (google::protobuf::Reflection::*)(Message*, const FieldDescriptor*, T) const;

}  // namespace

bool StoreJsonScalar(const JsonScalar& scalar, Message& message, const FieldDescriptor& field) {
  using R = google::protobuf::Reflection;
  const auto store = [&]<typename T>(std::optional<T> value, Setter<T> set, Setter<T> add) {
    if (!value) return false;
    const Setter<T> setter = field.is_repeated() ? add : set;
    (message.GetReflection()->*setter)(&message, &field, std::move(*value));
    return true;
  };
  const std::string_view text = scalar.text;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return store(IntegerFrom<int32_t>(text), &R::SetInt32, &R::AddInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return store(IntegerFrom<int64_t>(text), &R::SetInt64, &R::AddInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return store(IntegerFrom<uint32_t>(text), &R::SetUInt32, &R::AddUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return store(IntegerFrom<uint64_t>(text), &R::SetUInt64, &R::AddUInt64);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return store(FloatFrom(text), &R::SetFloat, &R::AddFloat);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return store(WholeTextAs<double>(text), &R::SetDouble, &R::AddDouble);
    case FieldDescriptor::CPPTYPE_BOOL:
      return store(BoolFrom(scalar), &R::SetBool, &R::AddBool);
    case FieldDescriptor::CPPTYPE_ENUM:
      return store(EnumFrom(text, *field.enum_type()), &R::SetEnumValue, &R::AddEnumValue);
    case FieldDescriptor::CPPTYPE_STRING:
      return store(StringFrom(scalar, field), &R::SetString, &R::AddString);
    default:
      return false;
  }
}

}  // namespace tfdig
