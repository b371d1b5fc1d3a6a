// Runs recorded allocations through the BFC allocator, on a device that has only addresses. open.h
// reads a trace. All of it is plain data, and the functions share no state.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/bfc_allocator.h"
#include "tfdig/heap.h"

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
  // A refused request leaves no event. This puts one, with the id "refused", at the last peak of
  // demand, and frees it at once.
  void AddRefused(uint64_t bytes, std::string op = "");
};

struct ReplayOptions {
  BfcOptions allocator;
  uint64_t device_memory = UINT64_MAX;  // the device refuses what would take the pool above it
};

struct Placement {
  size_t allocation = 0;  // in the trace
  uint64_t region = 0;    // numbered from 0 as they are made
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct Replayed {
  BfcStats stats;
  std::optional<size_t> failure;  // the operation that did not fit, at which the replay stopped
  std::vector<Placement> placements;
  // After the failure, with its request, or else at the first peak. A chunk is named by its
  // operation, or by its id if the trace names no allocator.
  Heap heap;
};

Replayed Replay(const Trace& trace, const ReplayOptions& options);

// The smallest multiple of `step` at which the trace fits. A larger limit may fail again, so each
// is tried in turn. The limit in `options` is ignored.
uint64_t FindSmallestLimit(const Trace& trace, const BfcOptions& options, uint64_t step);

}  // namespace tfdig::memory
