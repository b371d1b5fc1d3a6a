// Folding a model's variables into its graph.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tfdig/graph.h"
#include "tfdig/graph/model.h"
#include "tfdig/graph/signatures.h"
#include "tfdig/io/sink.h"

namespace tfdig::graph {

// A Const whose values are still in the checkpoint.
struct Weight {
  int node;
  const TensorInfo* tensor;
  Region region;

  // 0 for strings.
  uint64_t fixed_bytes() const {
    return CheckedMultiply(ElementCount(region.shape), tensor->dtype->width);
  }
};

// A frozen graph but for its weights. Making it reads no values, so refusals come early.
struct FreezePlan {
  GraphDef graph;
  std::string signature;  // empty if nodes were named instead
  std::vector<Endpoint> inputs;
  std::vector<Endpoint> outputs;
  std::string initializer;             // the node that fills the tables, if there are any
  std::unique_ptr<TensorStore> store;  // null without weights
  std::vector<Weight> weights;         // by node
};

// `more_inputs` are further tensors at which to cut. The model has settled `options.tags`.
FreezePlan PlanFreeze(const Model& model, const FreezeOptions& options,
                      const std::vector<std::string>& more_inputs = {});

// Reads the weights into the graph.
FrozenGraph FillWeights(FreezePlan plan);
// Writes the same graph as binary, with the weights going straight from the checkpoint to the
// file. Returns its size.
uint64_t WriteFrozen(FreezePlan& plan, FileSink& out);

}  // namespace tfdig::graph
