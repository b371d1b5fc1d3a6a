// Which event waited for which.
#pragma once

#include <cstdint>
#include <vector>

#include "tfdig/profile/step.h"

namespace tfdig::profile {

// Between indexes of Step::runs; `from` is the smaller.
struct Edge {
  uint32_t from;
  uint32_t to;
  bool is_control;
};

// For each input of each executor's event, the last run of it that had ended. If none had, it is
// the last that had started, since a record goes on after its outputs are handed over. Sorted by
// `to`.
std::vector<Edge> FindEdges(const Step& step);

// Indexes of Step::runs, first to last.
std::vector<uint32_t> FindCriticalPath(const Step& step);

}  // namespace tfdig::profile
