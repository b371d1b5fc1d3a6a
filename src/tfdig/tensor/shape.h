// Shapes, and boxes within them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/tensors.h"

namespace tfdig {

// Reads "2:5,:" as --slice does, and throws a usage error for what lies outside `shape`.
Region ParseRegion(std::string_view text, const Shape& shape);

// The position of element `flat`, counted in C order.
Shape Unflatten(uint64_t flat, const Shape& shape);

}  // namespace tfdig
