// Matching a model's variables with the tensors of another file.
#pragma once

#include <vector>

#include "tfdig/tensor/views/edited_store.h"

namespace tfdig::graph {

// Points each kept edit, which is of the model's checkpoint `own`, at its tensor in `weights`. What
// is no weight, such as a counter, may keep its value; with `keep_missing`, anything may.
void TakeWeights(const TensorStore& own, const TensorStore& weights, bool keep_missing,
                 std::vector<Edit>& edits, const OnNote& note);

}  // namespace tfdig::graph
