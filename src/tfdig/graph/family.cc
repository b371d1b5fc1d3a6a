#include "tfdig/graph/family.h"

namespace tfdig::graph {

Family MakeFamily() { return {}; }

}  // namespace tfdig::graph
