// The bytes that each allocator holds over a step.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "tfdig/profile/dataflow.h"
#include "tfdig/profile/view.h"

namespace tfdig::profile {

struct Level {
  int64_t time;
  int64_t bytes;
};
// By allocator, and each by time.
using Counters = std::map<std::string, std::vector<Level>>;

Counters RecordedLevels(const Step& step);
// For a StepStats without allocation records: each output lives until its last reader ends.
Counters EstimatedLevels(const Step& step, const std::vector<Edge>& edges);

// The first may be earlier: it is the level at which the window opens.
std::span<const Level> LevelsInWindow(std::span<const Level> levels, const View& view);

}  // namespace tfdig::profile
