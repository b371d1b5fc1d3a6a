// What the name of an XSpace's event says about it.
#pragma once

#include <optional>
#include <string_view>

#include "tfdig/profile.h"

namespace tfdig::profile {

struct NodeAndOp {
  std::string_view node;
  std::string_view op;
};

// "scope/node:Op"
std::optional<NodeAndOp> SplitTfName(std::string_view name);
// "fusion.3" is a "fusion".
std::string_view XlaOpType(std::string_view hlo_op);

Activity ActivityOfHostEvent(std::string_view name);
Activity ActivityOfKernel(std::string_view name);
// On a TPU. `category` may be empty.
Activity ActivityOfXlaOp(std::string_view op, std::string_view category);
// Whether the runtime itself makes roots of that name, which mark no step.
bool IsRuntimeRoot(std::string_view name);

}  // namespace tfdig::profile
