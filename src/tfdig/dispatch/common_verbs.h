// The verbs that are written once for every kind.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig {

Family CommonVerbs();

// Each has a file of its own.
Findings RunConvert(Call& call);
Findings RunVerify(Call& call);

}  // namespace tfdig
