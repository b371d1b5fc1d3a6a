#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::profile {

Family MakeFamily();

}  // namespace tfdig::profile
