// What `show` says of any store of tensors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/tensor/store.h"
#include "tfdig/verbs/findings.h"

namespace tfdig {

// For strings and variants, what a checkpoint's index tells, or 0.
uint64_t BytesOf(const TensorStore& store, const TensorInfo& tensor);
// The name by which it is put into a scope.
std::string_view ScopedName(const TensorStore& store, const TensorInfo& tensor);
// Along which it is partitioned.
std::vector<size_t> CutAxes(const TensorInfo& tensor);

// Adds to `findings`: a block of facts that starts with `facts`, and the bytes by dtype, by scope,
// by tensor and by partitioned variable.
void Summarize(const TensorStore& store, Facts facts, Findings& findings);

}  // namespace tfdig
