// The structure of a graph, folded by scope.
#pragma once

#include <string>
#include <vector>

#include "tfdig/report/section.h"

namespace tfdig::report {

// In rising order of what a reader must not miss.
enum class NodeRole { kValue, kOp, kInput, kOutput, kEffect };

struct Vertex {
  struct Input {
    size_t source;
    bool is_control = false;
  };

  std::string name;
  std::string op;
  std::string detail;  // such as its type
  NodeRole role = NodeRole::kOp;
  std::vector<Input> inputs;
  std::vector<size_t> callees;  // among the bodies
};

// The graph itself, or one of its functions.
struct Body {
  std::string name;
  std::vector<Vertex> vertices;
};

// It opens at `bodies[first]`.
void DrawStructure(const std::vector<Body>& bodies, size_t first, Section& section);

}  // namespace tfdig::report
