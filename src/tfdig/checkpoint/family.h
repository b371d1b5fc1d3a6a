#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::checkpoint {

Family MakeFamily();

}  // namespace tfdig::checkpoint
