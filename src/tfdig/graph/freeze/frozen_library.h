// The functions of a frozen graph, each copied for the variables that it is given.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/graph/freeze/retype.h"
#include "tfdig/graph/index.h"

namespace tfdig::graph {

// For each of some tensors, the variable that it is a handle of or a reference to, or null.
using Handles = std::vector<const Variable*>;

constexpr char kOtherOutputs[] = "freeze a --signature or an --output that does not need it";

bool AnyHandle(const Handles& handles);
// Equal for handles that retype a function alike.
std::string TypesKey(const Handles& handles, bool with_shapes);
// The refusal of a node that does more with a variable than read it.
[[nodiscard]] Error CannotTake(const NodeDef& node, const Variable& variable);

class FrozenLibrary {
 public:
  struct Copy {
    std::string name;
    Handles outputs;
  };

  FrozenLibrary(const OpCatalog& ops, tensorflow::FunctionDefLibrary& out) : ops_(ops), out_(out) {}

  // The function as it is when given these arguments. Without a handle it keeps its name.
  const Copy& Specialize(const NodeDef& user, const std::string& name, const Handles& arguments);

 private:
  const OpCatalog& ops_;
  tensorflow::FunctionDefLibrary& out_;
  std::map<std::pair<std::string, std::string>, Copy> copies_;
  uint64_t names_made_ = 0;
  uint64_t copied_nodes_ = 0;
  uint64_t copied_bytes_ = 0;
};

// Retypes the nodes of `copy`, and returns the handles among its results. It is in retype.cc, and
// specializes the functions that those nodes name.
Handles RetypeBody(const GraphIndex& original, const Handles& arguments, FrozenLibrary& library,
                   FunctionDef& copy);

}  // namespace tfdig::graph
