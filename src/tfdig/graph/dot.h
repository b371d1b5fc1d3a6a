// Drawings in Graphviz's DOT language.
#pragma once

#include "tfdig/io/sink.h"

namespace tensorflow {
class GraphTransferInfo;
}

namespace tfdig::graph {

class Model;

// Each function is a box of its own. Both throw damage for an edge from nowhere.
void WriteDot(const Model& model, Sink& out);
void WriteDot(const tensorflow::GraphTransferInfo& transfer, Sink& out);

}  // namespace tfdig::graph
