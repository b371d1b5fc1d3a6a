#include "tfdig/memory/bfc/pool.h"

#include <algorithm>
#include <limits>
#include <new>

namespace tfdig::memory {
namespace {

BfcOptions WithinBounds(BfcOptions options) {
  options.limit = std::min(options.limit, kMaxBytes);
  options.first_region = std::max(options.first_region, kGranule);
  return options;
}

uint64_t SplitThreshold(const BfcOptions& options) {
  constexpr uint64_t kUsual = uint64_t{128} << 20;
  if (options.fragmentation_fraction <= 0) return kUsual;
  const double bytes = options.fragmentation_fraction * static_cast<double>(options.limit);
  return std::max<uint64_t>(static_cast<uint64_t>(bytes), 1);
}

// The arithmetic is in float, as TensorFlow's is. Its result stops shrinking at 2304.
uint64_t BackPedal(uint64_t size) {
  const uint64_t smaller = RoundUp(static_cast<uint64_t>(static_cast<float>(size) * 0.9F));
  return std::min(smaller, size - kGranule);
}

}  // namespace

Pool::Pool(BfcOptions options, Device& device)
    : options_(WithinBounds(std::move(options))),
      device_(device),
      split_threshold_(SplitThreshold(options_)),
      next_region_size_(RoundUp(options_.allow_growth
                                    ? std::min(options_.limit, options_.first_region)
                                    : options_.limit)),
      nodes_(1),
      free_(nodes_),
      history_(kHistorySize) {
  // The node that stands for no chunk is never free, so nothing merges past a region's ends.
  nodes_[kNoChunk].requested = 1;
}

Pool::~Pool() {
  for (const Region& region : regions_) device_.Release(nodes_[region.first].address, region.size);
}

void Pool::AddSpareNode() {
  if (nodes_.size() > std::numeric_limits<Handle>::max()) throw std::bad_alloc();
  nodes_.emplace_back();
  KeepSpareNode(static_cast<Handle>(nodes_.size() - 1));
}

inline Handle Pool::TakeSpareNode() {
  const Handle handle = spare_;
  spare_ = nodes_[handle].after;
  return handle;
}

inline void Pool::KeepSpareNode(Handle handle) {
  nodes_[handle].after = spare_;
  spare_ = handle;
}

inline void Pool::Split(Handle handle, uint64_t size) {
  const Handle rest_handle = TakeSpareNode();
  Node& node = nodes_[handle];
  Node& rest = nodes_[rest_handle];
  rest.address = node.address + size;
  rest.size = node.size - size;
  rest.before = handle;
  rest.after = node.after;
  nodes_[node.after].before = rest_handle;
  node.after = rest_handle;
  node.size = size;
  free_.Insert(rest_handle);
}

inline void Pool::AbsorbNext(Handle handle) {
  Node& node = nodes_[handle];
  const Handle next = node.after;
  node.size += nodes_[next].size;
  node.after = nodes_[next].after;
  nodes_[node.after].before = handle;
  KeepSpareNode(next);
}

inline void Pool::CountAction() { history_[actions_++ % kHistorySize] = stats_.in_use_bytes; }

Handle Pool::Allocate(uint64_t bytes, uint64_t padding, Owner owner) {
  if (bytes > kMaxBytes || padding > kMaxBytes - bytes) return kNoChunk;
  const uint64_t size = RoundUp(bytes + padding);
  Handle handle = free_.BestFit(size);
  if (handle == kNoChunk) [[unlikely]] {
    if (!Grow(size)) return kNoChunk;
    handle = free_.BestFit(size);
  }
  // This may throw, so it comes before the chunk is touched.
  if (spare_ == kNoChunk) [[unlikely]]
    AddSpareNode();

  free_.Erase(handle);
  Node& node = nodes_[handle];
  if (node.size - size >= std::min(size, split_threshold_)) Split(handle, size);
  CountAction();
  node.requested = bytes;
  node.action_count = actions_;
  node.op = owner.op;
  node.step_id = owner.step_id;
  ++stats_.allocations;
  stats_.in_use_bytes += node.size;
  stats_.peak_bytes = std::max(stats_.peak_bytes, stats_.in_use_bytes);
  stats_.largest_allocation_bytes = std::max(stats_.largest_allocation_bytes, node.size);
  return handle;
}

void Pool::Free(Handle handle) {
  Node& node = nodes_[handle];
  CountAction();
  stats_.in_use_bytes -= node.size;
  node.requested = 0;
  if (!nodes_[node.after].in_use()) {
    free_.Erase(node.after);
    AbsorbNext(handle);
  }
  if (!nodes_[node.before].in_use()) {
    handle = node.before;
    free_.Erase(handle);
    AbsorbNext(handle);
  }
  free_.Insert(handle);
}

bool Pool::Grow(uint64_t size) { return Extend(size) || (Collect(size) && Extend(size)); }

bool Pool::Extend(uint64_t size) {
  const uint64_t room = (options_.limit - stats_.pool_bytes) / kGranule * kGranule;
  if (size > room) return false;
  const bool doubled = size > next_region_size_;
  while (size > next_region_size_) next_region_size_ *= 2;

  // Once the device has given a region, nothing may throw.
  if (spare_ == kNoChunk) AddSpareNode();
  if (regions_.size() == regions_.capacity()) regions_.reserve(2 * regions_.size() + 1);
  uint64_t region_size = std::min(next_region_size_, room);
  std::optional<uint64_t> address;
  while (!(address = device_.Acquire(region_size))) {
    region_size = BackPedal(region_size);
    if (region_size < size) return false;
  }
  if (!doubled && next_region_size_ < kMaxBytes) next_region_size_ *= 2;

  const Handle handle = TakeSpareNode();
  nodes_[handle] = {.address = *address, .size = region_size};
  free_.Insert(handle);
  regions_.push_back({handle, region_size});
  ++stats_.regions;
  stats_.pool_bytes += region_size;
  stats_.peak_pool_bytes = std::max(stats_.peak_pool_bytes, stats_.pool_bytes);
  return true;
}

bool Pool::IsIdle(const Region& region) const {
  return !nodes_[region.first].in_use() && nodes_[region.first].size == region.size;
}

bool Pool::Collect(uint64_t size) {
  if (!options_.garbage_collection) return false;
  uint64_t idle = 0;
  for (const Region& region : regions_) idle += IsIdle(region) ? region.size : 0;
  if (idle == 0 || size > options_.limit - stats_.pool_bytes + idle) return false;
  std::erase_if(regions_, [&](const Region& region) {
    if (!IsIdle(region)) return false;
    device_.Release(nodes_[region.first].address, region.size);
    free_.Erase(region.first);
    KeepSpareNode(region.first);
    return true;
  });
  stats_.pool_bytes -= idle;
  return true;
}

uint32_t Pool::NumberOp(const std::string& name) {
  return op_numbers_.try_emplace(name, op_numbers_.size() + 1).first->second;
}

BfcStats Pool::stats() const {
  BfcStats stats = stats_;
  stats.largest_free_bytes = free_.LargestSize();
  return stats;
}

Heap Pool::ToHeap() const {
  Heap heap{.allocator = options_.name,
            .complete = true,
            .regions = regions_.size(),
            .limit = Amount{options_.limit},
            .pool = Amount{stats_.pool_bytes},
            .in_use = Amount{stats_.in_use_bytes},
            .peak = Amount{stats_.peak_bytes},
            .largest_allocation = Amount{stats_.largest_allocation_bytes},
            .allocations = stats_.allocations};
  std::vector<std::string> ops(op_numbers_.size() + 1);
  for (const auto& [name, number] : op_numbers_) ops[number] = name;
  for (const Region& region : regions_) {
    for (Handle at = region.first; at != kNoChunk; at = nodes_[at].after) {
      const Node& node = nodes_[at];
      heap.chunks.push_back(node.in_use() ? Chunk{node.address, node.size, true, node.requested,
                                                  node.action_count, node.step_id, ops[node.op]}
                                          : Chunk{node.address, node.size});
    }
  }
  std::ranges::sort(heap.chunks, {}, &Chunk::address);
  for (uint64_t action = Excess(actions_, kHistorySize); action < actions_; ++action) {
    heap.snapshots.push_back({action, history_[action % kHistorySize]});
  }
  return heap;
}

}  // namespace tfdig::memory
