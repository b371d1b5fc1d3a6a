// Cutting out the part of a graph that some tensors need, with its calls inlined.
#pragma once

#include <string>
#include <vector>

#include "tfdig/graph/index.h"
#include "tfdig/graph/signatures.h"

namespace tfdig::graph {

struct Cut {
  // Each becomes a Placeholder, unless it is one, and stays even if nothing needs it.
  std::vector<Endpoint> inputs;
  std::vector<Endpoint> outputs;
  // Nodes that must also stay, under their own names.
  std::vector<int> kept;
};

// The graph has nodes only, in the order of the source. The tensors of `cut` are renamed to what
// they are in it.
GraphDef Extract(const GraphIndex& source, Cut& cut);

// Removes the nodes that none of these tensors or nodes needs.
void PruneTo(const OpCatalog& ops, const std::vector<std::string>& tensors, GraphDef& graph);

}  // namespace tfdig::graph
