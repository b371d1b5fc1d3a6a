// The mean of several checkpoints.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig {

Verb AverageVerb();

}  // namespace tfdig
