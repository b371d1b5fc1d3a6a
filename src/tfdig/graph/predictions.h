// Finding what a training graph predicts, which its loss and metrics read and so is no end of it.
#pragma once

#include <vector>

#include "tfdig/graph/index.h"

namespace tfdig::graph {

// The last nodes that need the weights and the features, but not the labels. None without labels.
std::vector<int> FindPredictions(const GraphIndex& index);

}  // namespace tfdig::graph
