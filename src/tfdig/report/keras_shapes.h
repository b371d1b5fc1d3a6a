// The shapes of Keras's layers, where a config does not record them.
#pragma once

#include <optional>

#include "tfdig/dtype.h"
#include "tfdig/io/json.h"

namespace tfdig::report {

// Keras may wrap a tuple in an object.
Json Untupled(Json value);
// Nothing for what is no list of sizes, such as a list of shapes.
std::optional<Shape> ShapeIn(Json value);

// What a layer makes of inputs that all have this shape. Nothing unless its class is a common one.
std::optional<Shape> ShapeAfter(Json layer, const Shape& input);

}  // namespace tfdig::report
