// Elements as text.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/shape.h"

namespace tfdig {

// Removes one element from the front of canonical bytes and appends it as JSON, which people are
// shown too: exact integers, floats that read back the same, [re, im], a string or {"base64": ...}.
void AppendElement(std::string& out, const DType& dtype, std::string_view& canonical);

// Removes a whole tensor likewise, and appends it as nested JSON arrays.
void AppendNested(std::string& out, const DType& dtype, const Shape& shape,
                  std::string_view& canonical);

}  // namespace tfdig
