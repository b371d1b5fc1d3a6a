// Turning variables into constants, and all that handles them into ops on values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/graph/ops.h"
#include "tfdig/tensor/shape.h"

namespace tfdig::graph {

struct Variable {
  int node;  // in the graph, where it is now a Const without a value
  std::string name;
  std::string op;
  std::string shared_name;
  DataType dtype;
  std::optional<Shape> shape;
};

// `graph` comes from Extract. It gains the functions that it needs, retyped where they are given a
// variable. Refuses an op that does more with a variable than read it.
std::vector<Variable> ReplaceVariables(const OpCatalog& ops, GraphDef& graph);

}  // namespace tfdig::graph
