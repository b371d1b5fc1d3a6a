// Parts of a message, named as diff and errors name them.
#pragma once

#include <string_view>
#include <vector>

#include "tfdig/proto/fields.h"

namespace tfdig::message {

// The values at a path such as `node[3].attr["value"].tensor`. A path that ends with a repeated
// field gives all its values. Throws kNotFound.
std::vector<FieldValue> FindValues(const Message& message, std::string_view path);

}  // namespace tfdig::message
