// New names for tensors.
#pragma once

#include "tfdig/tensor/views/edits.h"

namespace tfdig {

// The object graph keeps its own name.
void ApplyRenames(std::vector<Edit>& edits, const EditRequest& request);

}  // namespace tfdig
