// Comparing two stores of tensors, whatever their formats and slicings.
#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::checkpoint {

Comparer TensorComparer();

}  // namespace tfdig::checkpoint
