// The BFC algorithm, on addresses alone. BfcAllocator and `replay` both run it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "tfdig/bfc_allocator.h"
#include "tfdig/heap.h"
#include "tfdig/memory/bfc/free_index.h"

namespace tfdig::memory {

// Where regions come from.
class Device {
 public:
  virtual ~Device() = default;
  // The address of a new region, or nothing if it is refused.
  virtual std::optional<uint64_t> Acquire(uint64_t size) = 0;
  virtual void Release(uint64_t address, uint64_t size) = 0;
};

// Who asked for a chunk. `op` comes from Pool::NumberOp, or is 0.
struct Owner {
  uint32_t op = 0;
  uint64_t step_id = 0;
};

// Not thread-safe.
class Pool {
 public:
  // `device` must outlive it.
  Pool(BfcOptions options, Device& device);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  // A chunk of at least `bytes` + `padding`, or kNoChunk if none can be had. `bytes` is not 0.
  Handle Allocate(uint64_t bytes, uint64_t padding = 0, Owner owner = {});
  void Free(Handle handle);

  uint32_t NumberOp(const std::string& name);

  const Node& node(Handle handle) const { return nodes_[handle]; }
  // The next Allocate gives no higher handle than this.
  size_t handle_bound() const { return nodes_.size(); }
  uint64_t in_use_bytes() const { return stats_.in_use_bytes; }
  BfcStats stats() const;
  Heap ToHeap() const;

 private:
  static constexpr uint64_t kHistorySize = 4096;

  struct Region {
    Handle first;  // a chunk absorbs the one after it, so this never changes
    uint64_t size;
  };

  void AddSpareNode();
  Handle TakeSpareNode();
  void KeepSpareNode(Handle handle);
  void Split(Handle handle, uint64_t size);
  void AbsorbNext(Handle handle);
  void CountAction();

  bool Grow(uint64_t size);
  bool Extend(uint64_t size);
  bool Collect(uint64_t size);
  bool IsIdle(const Region& region) const;

  BfcOptions options_;
  Device& device_;
  uint64_t split_threshold_;
  uint64_t next_region_size_;
  std::vector<Node> nodes_;
  Handle spare_ = kNoChunk;  // unused nodes, linked by `after`
  FreeIndex free_;
  std::vector<Region> regions_;
  BfcStats stats_;
  uint64_t actions_ = 0;
  std::vector<uint64_t> history_;  // a ring of the bytes in use, by the number of actions so far
  std::unordered_map<std::string, uint32_t> op_numbers_;
};

}  // namespace tfdig::memory
