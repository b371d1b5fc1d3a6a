// Drawings in Graphviz's DOT language.
#pragma once

#include <string>
#include <vector>

#include "tfdig/io/sink.h"

namespace tensorflow {
class GraphTransferInfo;
}

namespace tfdig::graph {

class Model;

// Each function is a box of its own. Both throw damage for an edge from nowhere.
void WriteDot(const Model& model, Sink& out);
void WriteDot(const tensorflow::GraphTransferInfo& transfer, Sink& out);

// A graph that is no GraphDef.
struct Drawing {
  enum Role { kOp, kValue, kInput, kOutput };
  struct Box {
    std::string name;
    std::string op;
    std::string type;
    Role role = kOp;
    std::vector<size_t> inputs;
  };

  std::string name;
  std::vector<Box> boxes;
};
// Each but the first is a box of its own.
void WriteDot(const std::vector<Drawing>& drawings, Sink& out);

}  // namespace tfdig::graph
