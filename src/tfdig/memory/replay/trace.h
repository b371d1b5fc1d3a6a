// A recorded sequence of allocations and frees.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/source.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::memory {

struct Trace {
  struct Allocation {
    std::string id;
    uint64_t bytes = 0;
    std::string op;  // may be empty
    uint64_t step_id = 0;
  };
  struct Operation {
    size_t allocation = 0;
    bool frees = false;
  };

  std::string allocator;  // empty for a CSV file
  std::vector<Allocation> allocations;
  std::vector<Operation> operations;  // an allocation is made once, and freed at most once after
  std::vector<std::string> caveats;   // why a replay of it is only an estimate

  // Returns its index.
  size_t Allocate(Allocation allocation);
  void Free(size_t allocation) { operations.push_back({allocation, true}); }
  // The most that is live at once, with each request rounded up: no smaller limit can fit.
  uint64_t PeakDemand() const;
};

// Whether `head` has the header of a CSV trace.
bool StartsLikeCsvTrace(std::string_view head);
Trace ReadCsvTrace(StreamPtr stream, const std::string& file);

// From a StepStats, a RunMetadata or an XSpace; nothing for any other message. With no `allocator`
// it takes the one that allocated most.
std::optional<Trace> TraceOfProfile(const Message& profile,
                                    const std::optional<std::string>& allocator,
                                    const std::string& file);

}  // namespace tfdig::memory
