// The stock ops that reach outside the graph when they run.
#pragma once

#include <set>
#include <string>

#include "tfdig/graph/nodes.h"

namespace tfdig::graph {

// Names of ops.
struct Effects {
  std::set<std::string> files;
  std::set<std::string> network;
  std::set<std::string> python;
  // These carry or name a program of their own, which tfdig does not look into.
  std::set<std::string> programs;
};

// A test holds the lists to every op of TensorFlow's registry that takes a string.
void AddEffect(const NodeDef& node, Effects& effects);

}  // namespace tfdig::graph
