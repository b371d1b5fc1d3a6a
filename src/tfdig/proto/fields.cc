#include "tfdig/proto/fields.h"

#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/proto/text_writer.h"

namespace tfdig {
namespace {

using UnknownNumbers = std::set<std::pair<std::string_view, int>>;

void CollectUnknownNumbers(const Message& message, UnknownNumbers& found) {
  const auto& unknown = message.GetReflection()->GetUnknownFields(message);
  for (int i = 0; i < unknown.field_count(); ++i) {
    found.emplace(message.GetDescriptor()->full_name(), unknown.field(i).number());
  }
  for (const FieldDescriptor* field : FieldsOf(message)) {
    if (field->message_type() == nullptr) continue;
    for (auto [i, end] = IndexesOf(message, *field); i < end; ++i) {
      CollectUnknownNumbers(FieldValue{message, *field, i}.Child(), found);
    }
  }
}

bool MustBeUtf8(const FieldDescriptor& field) {
#if GOOGLE_PROTOBUF_VERSION >= 4024000
  return field.requires_utf8_validation();
#else
  return field.type() == FieldDescriptor::TYPE_STRING &&
         field.file()->syntax() == google::protobuf::FileDescriptor::SYNTAX_PROTO3;
#endif
}

}  // namespace

#define TFDIG_GET(Type)                                                 \
  (index == kSingular ? owner.GetReflection()->Get##Type(owner, &field) \
                      : owner.GetReflection()->GetRepeated##Type(owner, &field, index))

int64_t FieldValue::Signed() const {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_ENUM) return TFDIG_GET(EnumValue);
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_INT32) return TFDIG_GET(Int32);
  return TFDIG_GET(Int64);
}

uint64_t FieldValue::Unsigned() const {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_BOOL) return TFDIG_GET(Bool);
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32) return TFDIG_GET(UInt32);
  return TFDIG_GET(UInt64);
}

float FieldValue::Float() const { return TFDIG_GET(Float); }
double FieldValue::Double() const { return TFDIG_GET(Double); }
const Message& FieldValue::Child() const { return TFDIG_GET(Message); }

#undef TFDIG_GET

const std::string& FieldValue::String() const {
  // Only a Cord needs the scratch string, and the schemas have none.
  const auto& reflection = *owner.GetReflection();
  return index == kSingular ? reflection.GetStringReference(owner, &field, nullptr)
                            : reflection.GetRepeatedStringReference(owner, &field, index, nullptr);
}

IndexRange IndexesOf(const Message& message, const FieldDescriptor& field) {
  if (!field.is_repeated()) return {FieldValue::kSingular, 0};
  return {0, message.GetReflection()->FieldSize(message, &field)};
}

std::vector<const FieldDescriptor*> FieldsOf(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

FieldValue KeyOf(const Message& entry) { return {entry, *entry.GetDescriptor()->field(0)}; }
FieldValue ValueOf(const Message& entry) { return {entry, *entry.GetDescriptor()->field(1)}; }

bool KeyIsLess(const Message& entry, const Message& other) {
  const FieldValue a = KeyOf(entry);
  const FieldValue b = KeyOf(other);
  switch (a.field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      return a.String() < b.String();
    case FieldDescriptor::CPPTYPE_INT32:
    case FieldDescriptor::CPPTYPE_INT64:
      return a.Signed() < b.Signed();
    default:
      return a.Unsigned() < b.Unsigned();
  }
}

std::vector<const Message*> SortedEntries(const Message& message, const FieldDescriptor& map) {
  // A map read from text may list a key twice. The last one counts, so they are taken backwards.
  std::vector<const Message*> entries;
  for (int i = IndexesOf(message, map).end - 1; i >= 0; --i) {
    entries.push_back(&FieldValue{message, map, i}.Child());
  }
  const auto less = [](const Message* a, const Message* b) { return KeyIsLess(*a, *b); };
  std::stable_sort(entries.begin(), entries.end(), less);
  entries.erase(std::unique(entries.begin(), entries.end(), std::not_fn(less)), entries.end());
  return entries;
}

std::string TypeName(const FieldDescriptor& field) {
  if (field.is_map()) {
    return fmt::format("map<{}, {}>", TypeName(*field.message_type()->map_key()),
                       TypeName(*field.message_type()->map_value()));
  }
  const std::string label = field.is_repeated() ? "repeated " : "";
  if (field.message_type() != nullptr)
    return fmt::format("{}{}", label, field.message_type()->full_name());
  if (field.enum_type() != nullptr)
    return fmt::format("{}{}", label, field.enum_type()->full_name());
  return fmt::format("{}{}", label, field.type_name());
}

bool IsAny(const Descriptor& type) {
  return type.well_known_type() == Descriptor::WELLKNOWNTYPE_ANY;
}

bool IsWrapper(const Descriptor& type) {
  return type.well_known_type() >= Descriptor::WELLKNOWNTYPE_DOUBLEVALUE &&
         type.well_known_type() <= Descriptor::WELLKNOWNTYPE_BOOLVALUE;
}

std::unique_ptr<Message> NewAnyContent(std::string_view type_url) {
  const std::string name(type_url.substr(type_url.rfind('/') + 1));
  if (!name.starts_with("tensorflow.")) return nullptr;
  const auto* type =
      google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(name);
  if (type == nullptr || type->map_key() != nullptr) return nullptr;
  return NewMessage(*type);
}

std::unique_ptr<Message> NewMessage(const Descriptor& type) {
  return std::unique_ptr<Message>(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
}

std::optional<std::string_view> PresentSpelling(std::string_view old_word) {
  if (old_word == "graph_fingerprint") return "graph_hash";
  if (old_word == "experimental_compile") return "jit_compile";
  if (old_word == "NDARRAY_SPEC") return "11";
  return std::nullopt;
}

std::string PathStep(const FieldValue& value) {
  std::string step(value.field.name());
  if (value.index == FieldValue::kSingular) return step;
  if (!value.field.is_map()) return fmt::format("{}[{}]", step, value.index);
  step += '[';
  AppendScalarText(step, KeyOf(value.Child()));
  return step + ']';
}

std::optional<std::string> FindBadUtf8(const Message& message) {
  for (const FieldDescriptor* field : FieldsOf(message)) {
    const bool is_text = MustBeUtf8(*field);
    if (!is_text && field->message_type() == nullptr) continue;
    for (auto [i, end] = IndexesOf(message, *field); i < end; ++i) {
      const FieldValue value{message, *field, i};
      if (is_text) {
        if (!IsUtf8(value.String())) return PathStep(value);
      } else if (const auto rest = FindBadUtf8(value.Child())) {
        return PathStep(value) + '.' + *rest;
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string> UnknownFields(const Message& message) {
  UnknownNumbers found;
  CollectUnknownNumbers(message, found);
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const auto& [type, number] : found) {
    names.push_back(fmt::format("field {} of {}", number, type));
  }
  return names;
}

}  // namespace tfdig
