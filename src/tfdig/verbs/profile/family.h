#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::profile {

Family MakeFamily();

}  // namespace tfdig::profile
