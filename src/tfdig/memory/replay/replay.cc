#include "tfdig/replay.h"

#include <algorithm>
#include <atomic>

#include "tfdig/base/errors.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/memory/bfc/pool.h"

namespace tfdig::memory {
namespace {

// Each region lies above the one before, with a gap, and no address is given twice.
class ImaginaryDevice final : public Device {
 public:
  explicit ImaginaryDevice(uint64_t capacity) : room_(capacity) {}

  std::optional<uint64_t> Acquire(uint64_t size) override {
    constexpr uint64_t kGap = 4 * kKiB;
    if (size > room_) return std::nullopt;
    const uint64_t address = next_;
    if (__builtin_add_overflow(address, size + kGap, &next_)) {
      throw Unsupported({.cause = "the replay's regions add up to more than 64 bits of addresses"});
    }
    room_ -= size;
    return starts_.emplace_back(address);
  }

  void Release(uint64_t /*address*/, uint64_t size) override { room_ += size; }

  Placement Locate(size_t allocation, const Node& node) const {
    const size_t region = std::ranges::upper_bound(starts_, node.address) - starts_.begin() - 1;
    return {allocation, region, node.address - starts_[region], node.size};
  }

 private:
  uint64_t room_;
  uint64_t next_ = 4 * kGiB;
  std::vector<uint64_t> starts_;
};

class Player {
 public:
  Player(const Trace& trace, const ReplayOptions& options)
      : trace_(trace),
        device_(options.device_memory),
        pool_(options.allocator, device_),
        handles_(trace.allocations.size()) {}

  const Pool& pool() const { return pool_; }

  // False if the operation is an allocation that does not fit.
  bool Play(Trace::Operation operation, Owner owner = {}) {
    Handle& handle = handles_[operation.allocation];
    if (operation.frees) {
      if (handle != kNoChunk) pool_.Free(handle);
      return true;
    }
    const uint64_t bytes = trace_.allocations[operation.allocation].bytes;
    if (bytes != 0) handle = pool_.Allocate(bytes, 0, owner);
    return bytes == 0 || handle != kNoChunk;
  }

  Owner OwnerOf(Trace::Operation operation) {
    if (operation.frees) return {};
    const Trace::Allocation& allocation = trace_.allocations[operation.allocation];
    return {pool_.NumberOp(trace_.allocator.empty() ? allocation.id : allocation.op),
            allocation.step_id};
  }

  // Of an operation that was just played.
  std::optional<Placement> PlacementOf(Trace::Operation operation) const {
    const Handle handle = handles_[operation.allocation];
    if (operation.frees || handle == kNoChunk) return std::nullopt;
    return device_.Locate(operation.allocation, pool_.node(handle));
  }

 private:
  const Trace& trace_;
  ImaginaryDevice device_;
  Pool pool_;
  std::vector<Handle> handles_;  // by allocation
};

// A second run, as the peak is known only afterwards. It names just the chunks that last.
Heap HeapAfter(const Trace& trace, const ReplayOptions& options, size_t count) {
  std::vector<bool> freed(trace.allocations.size());
  for (size_t i = 0; i < count; ++i) {
    freed[trace.operations[i].allocation] = trace.operations[i].frees;
  }
  Player player(trace, options);
  for (size_t i = 0; i < count; ++i) {
    const Trace::Operation operation = trace.operations[i];
    player.Play(operation, freed[operation.allocation] ? Owner() : player.OwnerOf(operation));
  }
  return player.pool().ToHeap();
}

bool Fits(const Trace& trace, BfcOptions options, uint64_t limit) {
  options.limit = limit;
  Player player(trace, {std::move(options)});
  return std::ranges::all_of(trace.operations,
                             [&](Trace::Operation operation) { return player.Play(operation); });
}

}  // namespace

Replayed Replay(const Trace& trace, const ReplayOptions& options) {
  Replayed result;
  Player player(trace, options);
  uint64_t peak = 0;
  size_t until_peak = 0;
  for (size_t i = 0; i < trace.operations.size() && !result.failure; ++i) {
    const Trace::Operation operation = trace.operations[i];
    if (!player.Play(operation)) result.failure = i;
    if (const auto placement = player.PlacementOf(operation))
      result.placements.push_back(*placement);
    if (player.pool().in_use_bytes() > peak) {
      peak = player.pool().in_use_bytes();
      until_peak = i + 1;
    }
  }
  result.stats = player.pool().stats();
  result.heap = HeapAfter(trace, options, result.failure ? *result.failure + 1 : until_peak);
  if (result.failure) {
    const auto& refused = trace.allocations[trace.operations[*result.failure].allocation];
    result.heap.request = Amount{RoundUp(refused.bytes)};
    result.heap.op = refused.op;
  }
  return result;
}

uint64_t FindSmallestLimit(const Trace& trace, const BfcOptions& options, uint64_t step) {
  constexpr uint64_t kMostTries = 1 << 18;
  constexpr uint64_t kBatch = 256;
  const uint64_t first = std::max<uint64_t>((trace.PeakDemand() + step - 1) / step, 1);
  const uint64_t end = std::min(first + kMostTries, kMaxBytes / step + 1);
  if (first >= end) {
    throw Unsupported(
        {.cause = fmt::format("the trace needs more than {}", HumanBytes(kMaxBytes))});
  }
  Progress progress("trying limits", 0);
  std::atomic<uint64_t> smallest = end;
  for (uint64_t batch = first; batch < smallest; batch += kBatch) {
    ParallelFor(kBatch, [&](size_t i) {
      const uint64_t steps = batch + i;
      if (steps >= smallest) return;
      progress.Advance(step);
      if (!Fits(trace, options, steps * step)) return;
      for (uint64_t known = smallest; steps < known;) smallest.compare_exchange_weak(known, steps);
    });
  }
  if (smallest < end) return smallest * step;
  throw Unsupported({.cause = fmt::format("none of the {} from {} up fits",
                                          Counted(end - first, "limit"), HumanBytes(first * step)),
                     .way_out = "give a larger --step"});
}

}  // namespace tfdig::memory
