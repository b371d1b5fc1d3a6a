// The dtypes and shapes of what the nodes of a graph give.
#pragma once

#include <optional>
#include <vector>

#include "tfdig/graph/index.h"
#include "tfdig/tensor/shape.h"

namespace tfdig::report {

// A variable's handle has the type of the variable.
struct ValueType {
  int dtype = 0;  // 0 if unknown
  std::optional<Shape> shape;
};
using ValueTypes = std::vector<ValueType>;

// As the function records them, one for each argument.
ValueTypes ArgumentTypes(const graph::FunctionDef& function);

// By node and port, and then for each of `arguments`. Shapes are those that the file records, or
// else inferred where tfdig knows the ops.
std::vector<ValueTypes> OutputTypes(const graph::GraphIndex& index, const ValueTypes& arguments);

}  // namespace tfdig::report
