#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::graph {

Family MakeFamily();

}  // namespace tfdig::graph
