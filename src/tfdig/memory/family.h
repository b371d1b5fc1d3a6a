#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::memory {

Family MakeFamily();

}  // namespace tfdig::memory
