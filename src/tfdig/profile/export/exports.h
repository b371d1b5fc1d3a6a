// A timeline in the formats of other tools.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "tfdig/io/sink.h"
#include "tfdig/profile.h"

namespace tfdig::profile {

struct TraceOptions {
  bool arrows = true;
  bool memory = true;
  bool all_lists = false;  // of a StepStats, also those that repeat work
};

struct TraceCounts {
  size_t slices = 0;
  size_t arrows = 0;
  size_t counters = 0;
  size_t repeats = 0;   // records left out for want of `all_lists`
  size_t unplaced = 0;  // records left out for want of a time
};

// Chrome's trace event format.
TraceCounts WriteTrace(const Timeline& timeline, const TraceOptions& options, Sink& out);
// Returns the number of rows.
size_t WriteEventsCsv(const Timeline& timeline, Sink& out);
// Gzipped. Returns the number of samples.
size_t WritePprof(const Timeline& timeline, Sink& out);

// Writes the text that `append` gives for 0 to count - 1, in order. It is called on every core.
void WriteEach(size_t count, const std::function<void(std::string&, size_t)>& append, Sink& out);

}  // namespace tfdig::profile
