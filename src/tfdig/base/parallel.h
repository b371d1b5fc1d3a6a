// Work on every core. The first exception stops the work and reaches the caller.
#pragma once

#include <cstddef>
#include <functional>

#include "tfdig/limits.h"

namespace tfdig {

// Calls `work` for 0 to count - 1, starting them in that order. It may be nested.
void ParallelFor(size_t count, const std::function<void(size_t)>& work);

// The stages of one item in a pipeline: a Work runs on any core, and the Finish that it returns
// runs alone and in order. A Finish may be null.
using Finish = std::function<void()>;
using Work = std::function<Finish()>;

// Calls `next`, one call at a time, until it returns null. At most `in_flight` items are alive at
// once (0: two for each thread). Errors of any stage arrive in order, after the items before them
// have finished.
void OrderedPipeline(const std::function<Work()>& next, size_t in_flight = 0);

}  // namespace tfdig
