// Flattening a frozen graph into a GraphTransferInfo (docs/formats/graph.md has the rules).
#pragma once

#include "tfdig/graph.h"
#include "tfdig/graph/ops.h"

namespace tfdig::graph {

// Errors name no file.
LoweredGraph LowerGraph(const GraphDef& graph, const OpCatalog& ops, const LowerOptions& options);

}  // namespace tfdig::graph
