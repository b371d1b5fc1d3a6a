// A JSON string, number or boolean as the value of a field.
#pragma once

#include <string_view>

#include "tfdig/proto/fields.h"

namespace tfdig {

struct JsonScalar {
  enum Type { kString, kNumber, kBoolean };

  Type type;
  std::string_view text;  // of a string, with its escapes resolved
};

// Sets the field, or appends to it. False if the value does not suit the field's type.
bool StoreJsonScalar(const JsonScalar& scalar, Message& message, const FieldDescriptor& field);

}  // namespace tfdig
