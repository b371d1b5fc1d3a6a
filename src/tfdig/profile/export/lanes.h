// Trace viewers need the slices of one row to nest or be disjoint.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tfdig/profile/step.h"

namespace tfdig::profile {

// The lane of each run, from 0: the first that is free at its start. With `nest`, lane 0 takes
// every run that fits within its open ones. The runs are in order of start, and if they are to
// nest, in NestsBefore order.
std::vector<uint32_t> DealLanes(std::span<const Run* const> runs, bool nest);

}  // namespace tfdig::profile
