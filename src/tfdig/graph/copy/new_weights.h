// Matching a model's variables with the tensors of another file.
#pragma once

#include <vector>

#include "tfdig/graph/copy/drop_variables.h"
#include "tfdig/tensor/views/edited_store.h"

namespace tfdig::graph {

// Points each kept edit, which is of the model's checkpoint `own`, at its tensor in `weights`. What
// is no weight, such as a counter, may keep its value; with `keep_missing`, anything may.
// Returns the keys of the true weights that it replaced.
Keys TakeWeights(const TensorStore& own, const TensorStore& weights, bool keep_missing,
                 std::vector<Edit>& edits, const OnNote& note);

}  // namespace tfdig::graph
