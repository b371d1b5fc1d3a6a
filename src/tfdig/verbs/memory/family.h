#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::memory {

Family MakeFamily();

}  // namespace tfdig::memory
