// New names for tensors: --variable-names, then --rename-file, then --rename.
#pragma once

#include <vector>

#include "tfdig/artifact/context.h"
#include "tfdig/checkpoint/edited_store.h"

namespace tfdig::checkpoint {

// The object graph keeps its own name.
void ApplyRenames(std::vector<Edit>& edits, const Context& context);

}  // namespace tfdig::checkpoint
