// Replacing calls by the bodies of their functions.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tfdig/graph/index.h"

namespace tfdig::graph {

// The most nodes that copies of functions may add to a graph.
constexpr int kMaxCopiedNodes = 2'000'000;
// The most that protobuf reads.
constexpr uint64_t kMaxMessageSize = (uint64_t{1} << 31) - 1;

// Refuses, without copying anything, if the marked nodes lead to a recursive function, to functions
// nested deeper than MaxNesting(), or to calls that inline to more than the limits above.
void CheckCalls(const GraphIndex& index, const std::vector<bool>& marked);

// Hands out names that no other node has.
class NameMaker {
 public:
  void Reserve(std::string name) { taken_.insert(std::move(name)); }
  std::string Unique(const std::string& wanted);

 private:
  std::unordered_set<std::string> taken_;
  uint64_t clashes_ = 0;
};

// Copies nodes into a graph. A call becomes its function's body, with the call's name in front, and
// a node of the call's own name that gives its outputs. CheckCalls must have passed.
class Inliner {
 public:
  // With `has_frames`, the graph has Enter or Switch nodes, so that a body must wait for its
  // arguments: otherwise its constants would lie outside the loop or branch of the call.
  Inliner(const OpCatalog& ops, NameMaker& names, bool has_frames, GraphDef& out)
      : ops_(ops), names_(names), has_frames_(has_frames), out_(out) {}

  void Add(NodeDef node);
  // For an output of a call that has several, a node that gives that one alone, so that the rest
  // can be pruned. Any other input comes back as it is.
  const std::string& Direct(const std::string& input) const;

 private:
  void Expand(const NodeDef& call, const FunctionDef& function);
  std::string AddGate(const NodeDef& call, const std::vector<DataType>& types,
                      std::vector<std::string>& arguments);
  void AddResults(const NodeDef& call, const std::vector<DataType>& types,
                  const std::vector<std::string>& values, std::vector<std::string> controls);
  NodeDef& AddPlain(std::string name, const char* op, const std::vector<std::string>& inputs);

  const OpCatalog& ops_;
  NameMaker& names_;
  bool has_frames_;
  GraphDef& out_;
  std::map<const FunctionDef*, GraphIndex> bodies_;
  std::unordered_map<std::string, std::vector<std::string>> single_outputs_;
};

}  // namespace tfdig::graph
