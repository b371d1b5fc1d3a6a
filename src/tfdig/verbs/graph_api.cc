// The functions of the installed header graph.h. Freezing joins graphs and checkpoints.
#include "tfdig/checkpoint/open.h"
#include "tfdig/graph.h"
#include "tfdig/graph/freeze.h"
#include "tfdig/graph/lower.h"

namespace tfdig {

FrozenGraph Freeze(const std::string& path, const FreezeOptions& options) {
  Input input(LocalFileSystem(), path);
  const graph::Model model(graph::ModelFile::Of(input, graph::Format::kGraphDef), options.tags);
  return graph::FillWeights(graph::PlanFreeze(model, options, checkpoint::OpenStore));
}

LoweredGraph Lower(const tensorflow::GraphDef& graph, const LowerOptions& options) {
  return graph::LowerGraph(graph, options);
}

}  // namespace tfdig
