// Freezing a model into one GraphDef, and lowering a GraphDef to a GraphTransferInfo.
//
// Both throw tfdig::Error and run nothing of the model. Results own all their data. Calls share no
// state, so any number may run at once.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tfdig/error.h"
#include "tfdig/messages/graph.pb.h"
#include "tfdig/messages/graph_transfer.pb.h"

namespace tfdig {

struct FreezeOptions {
  // Picks a SavedModel's meta graph. By default, the one tagged just "serve", else the first.
  std::vector<std::string> tags;
  // By default "serving_default", or the only one.
  std::string signature;
  // Nodes to keep, in place of a signature.
  std::vector<std::string> outputs;
  // By default a SavedModel's own, or the name of a .meta file less that ending.
  std::string checkpoint;
};

struct FrozenGraph {
  tensorflow::GraphDef graph;
  // From signature keys, or else names of nodes, to tensors of `graph`, such as "x:0".
  std::map<std::string, std::string> inputs;
  std::map<std::string, std::string> outputs;
  // The node that fills the graph's tables, to be run once first. Empty if it has none.
  std::string initializer;
};

// `path` is a SavedModel, a MetaGraphDef or a GraphDef, in any encoding.
FrozenGraph Freeze(const std::string& path, const FreezeOptions& options = {});

struct LowerInput {
  std::string name;  // of a node, which need not be a Placeholder
  std::vector<int64_t> shape;
};

struct LowerOptions {
  std::vector<LowerInput> inputs;
  std::vector<std::string> outputs;  // "node" or "node:port"
  // The target's id for each op, and for INPUT and FLATTEN. If empty, those of the Hexagon DSP.
  std::map<std::string, int32_t> op_ids;
  // A transfer cannot hold attributes such as transpose_b, and without them it computes something
  // else. That is an error, unless this is set.
  bool lose_attributes = false;
};

struct LoweredGraph {
  tensorflow::GraphTransferInfo transfer;
  // With lose_attributes, one for each attribute that was lost and is not at its default.
  std::vector<std::string> warnings;
};

// `graph` must be frozen.
LoweredGraph Lower(const tensorflow::GraphDef& graph, const LowerOptions& options);

}  // namespace tfdig
