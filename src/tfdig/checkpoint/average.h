// The mean of several checkpoints.
#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::checkpoint {

Verb AverageVerb();

}  // namespace tfdig::checkpoint
