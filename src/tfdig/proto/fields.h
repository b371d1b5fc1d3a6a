// Walking the fields of a message of any type.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/proto/encoding.h"

namespace tfdig {

using Descriptor = google::protobuf::Descriptor;
using FieldDescriptor = google::protobuf::FieldDescriptor;

// One value of a field.
struct FieldValue {
  static constexpr int kSingular = -1;

  const Message& owner;
  const FieldDescriptor& field;
  int index = kSingular;

  // Each suits the field's type: Signed also gives enums, and Unsigned bools.
  int64_t Signed() const;
  uint64_t Unsigned() const;
  float Float() const;
  double Double() const;
  const std::string& String() const;
  const Message& Child() const;
};

// The indexes of a field's values are [first, end).
struct IndexRange {
  int first;
  int end;
};
IndexRange IndexesOf(const Message& message, const FieldDescriptor& field);

// Those that are set, by number.
std::vector<const FieldDescriptor*> FieldsOf(const Message& message);

FieldValue KeyOf(const Message& entry);
FieldValue ValueOf(const Message& entry);
bool KeyIsLess(const Message& entry, const Message& other);
// The entries of a map by rising key, each key once.
std::vector<const Message*> SortedEntries(const Message& message, const FieldDescriptor& map);

// Such as "int64", "repeated tensorflow.NodeDef" or "map<string, string>".
std::string TypeName(const FieldDescriptor& field);

// An empty message of a generated type.
std::unique_ptr<Message> NewMessage(const Descriptor& type);

bool IsAny(const Descriptor& type);
// Such as BoolValue, which JSON spells as its one field.
bool IsWrapper(const Descriptor& type);
// An empty message of the TensorFlow type that an Any names, or null if the program has none.
std::unique_ptr<Message> NewAnyContent(std::string_view type_url);

// What an earlier TensorFlow called a field or an enum value, as the present name or number.
std::optional<std::string_view> PresentSpelling(std::string_view old_word);

// A field path such as `node[3].attr["value"]` to the first string that is not UTF-8.
std::optional<std::string> FindBadUtf8(const Message& message);

// The fields that were read from binary although the schema lacks them, each once, as in
// "field 9 of tensorflow.NodeDef". Text and JSON cannot hold them.
std::vector<std::string> UnknownFields(const Message& message);

// The last step of a path to `value`: `name`, `node[3]` or `attr["value"]`.
std::string PathStep(const FieldValue& value);

}  // namespace tfdig
