// The structure of a graph, folded by scope.
#pragma once

#include <vector>

#include "tfdig/report/body.h"
#include "tfdig/report/section.h"

namespace tfdig::report {

// It opens at `bodies[first]`.
void DrawStructure(const std::vector<Body>& bodies, size_t first, Section& section);

}  // namespace tfdig::report
