// The kinds, verbs and comparers of graphs.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::graph {

Family MakeFamily();

}  // namespace tfdig::graph
