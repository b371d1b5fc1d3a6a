// The kinds, targets and verbs of tensors.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig {

Family TensorFamily();

}  // namespace tfdig
