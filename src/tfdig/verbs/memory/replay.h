// The verb `replay`, and the kind `allocations`, which is a CSV trace.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::memory {

Verb ReplayVerb();
ArtifactPtr OpenCsvTrace(Input& input, Context& context);

}  // namespace tfdig::memory
