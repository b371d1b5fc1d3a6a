// Flattening a frozen graph into a GraphTransferInfo (docs/formats/graph.md has the rules).
#pragma once

#include "tfdig/graph.h"
#include "tfdig/graph/nodes.h"

namespace tfdig::graph {

// Ops mean what they do in stock TensorFlow, as the shape functions expect. Errors name no file.
LoweredGraph LowerGraph(const GraphDef& graph, const LowerOptions& options);

}  // namespace tfdig::graph
