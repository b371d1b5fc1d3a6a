// The functions of the installed header graph.h.
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/graph.h"
#include "tfdig/graph/freeze/freeze.h"
#include "tfdig/graph/lower/lower.h"

namespace tfdig {

FrozenGraph Freeze(const std::string& path, const FreezeOptions& options) {
  Input input(LocalFileSystem(), path);
  const graph::Model model(graph::ModelFile::Of(input, graph::Format::kGraphDef), options.tags);
  return graph::FillWeights(graph::PlanFreeze(model, options));
}

LoweredGraph Lower(const tensorflow::GraphDef& graph, const LowerOptions& options) {
  return graph::LowerGraph(graph, options);
}

}  // namespace tfdig
