// All that lowering must know before it writes: the order of the nodes, and their shapes.
#pragma once

#include <string>
#include <vector>

#include "tfdig/graph.h"
#include "tfdig/graph/index.h"
#include "tfdig/graph/lower/op_ids.h"
#include "tfdig/graph/shapes/shapes.h"

namespace tfdig::graph {

struct LowerPlan {
  OpIds op_ids;
  std::vector<int> inputs;  // nodes, in the order given
  std::vector<Edge> outputs;
  std::vector<int> order;          // the other nodes that the outputs need, as they are imported
  std::vector<TensorTypes> types;  // of each node's outputs
};

// One refusal lists every op that the table lacks, or whose shapes cannot be inferred.
LowerPlan PlanLowering(const GraphIndex& index, const LowerOptions& options);

// A sentence for each attribute of an op that matters and that a transfer cannot hold.
std::vector<std::string> LostAttributes(const GraphIndex& index, const std::vector<int>& nodes);

}  // namespace tfdig::graph
