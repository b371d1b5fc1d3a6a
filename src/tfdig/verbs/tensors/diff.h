// Comparing two stores of tensors, whatever their formats and slicings.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig {

Comparer TensorComparer();

}  // namespace tfdig
