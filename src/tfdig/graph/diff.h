// How two graphs, or two transfers, differ.
#pragma once

#include <string>
#include <vector>

#include "tfdig/tensor/store.h"

namespace tensorflow {
class GraphTransferInfo;
}

namespace tfdig::graph {

class Model;

struct Difference {
  std::string place;
  std::string change;
};
using Differences = std::vector<Difference>;

// Nodes and functions are matched by name, constants are compared by value, and an attribute at
// its default equals one that is left out. Two meta graphs also compare signatures and assets.
Differences CompareModels(const Model& a, const Model& b);
// Bit for bit.
Differences CompareVariables(const TensorStore& a, const TensorStore& b);
// None only if they are equal as messages.
Differences CompareTransfers(const tensorflow::GraphTransferInfo& a,
                             const tensorflow::GraphTransferInfo& b);

}  // namespace tfdig::graph
