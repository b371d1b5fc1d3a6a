// The weights of a Keras or TensorFlow model as PyTorch's state dict.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tfdig/tensor/views/edits.h"

namespace tfdig::torch {

// `classes` pairs regular expressions for layers' paths with Keras classes. The last match counts.
EditStep LayoutStep(const std::vector<std::pair<std::string, std::string>>& classes);

}  // namespace tfdig::torch
