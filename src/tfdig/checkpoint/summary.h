// What `show` says of any store of tensors.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/base/findings.h"
#include "tfdig/tensor/store.h"

namespace tfdig::checkpoint {

// Adds to `findings`: a block of facts that starts with `facts`, and the bytes by dtype, by scope,
// by tensor and by partitioned variable.
void Summarize(const TensorStore& store, Facts facts, Findings& findings);

}  // namespace tfdig::checkpoint
