// A best-fit allocator with coalescing (BFC), which places every chunk where TensorFlow's does and
// writes the same MemoryDump. It never reads or writes the memory that it hands out, so that memory
// may be a device's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string>

namespace tfdig {

struct BfcOptions {
  std::string name = "bfc";  // for dumps
  // The most that is held from upstream.
  uint64_t limit = 0;
  // Takes regions that double in size, in place of the whole limit at the first request.
  bool allow_growth = false;
  // With growth, the size of the first region.
  uint64_t first_region = uint64_t{2} << 20;
  // Before a request fails, returns wholly free regions upstream to make room for a larger one.
  bool garbage_collection = false;
  // A chunk is split if that spares half of it, or this share of the limit (128 MiB for 0).
  double fragmentation_fraction = 0;
};

// Bytes in use count whole chunks, padding included.
struct BfcStats {
  uint64_t allocations = 0;  // ever made
  uint64_t in_use_bytes = 0;
  uint64_t peak_bytes = 0;
  uint64_t largest_allocation_bytes = 0;
  uint64_t pool_bytes = 0;  // held from upstream
  uint64_t peak_pool_bytes = 0;
  uint64_t largest_free_bytes = 0;
  uint64_t regions = 0;  // ever made
};

// While it lives, what this thread allocates from any BfcAllocator carries its name and step into
// dumps. Scopes nest, and each must end on the thread that began it. An allocator keeps a copy of
// every distinct name that it meets.
class BfcScope {
 public:
  explicit BfcScope(std::string op_name, uint64_t step_id = 0);
  BfcScope(const BfcScope&) = delete;
  BfcScope& operator=(const BfcScope&) = delete;
  ~BfcScope();

 private:
  friend class BfcAllocator;

  std::string op_name_;
  uint64_t step_id_;
  const BfcScope* outer_;
};

// Thread-safe. As a memory_resource it takes any alignment, and throws std::bad_alloc for a request
// that does not fit.
class BfcAllocator final : public std::pmr::memory_resource {
 public:
  // Regions come from `upstream`, aligned to 256. It refuses one by throwing std::bad_alloc, and is
  // then asked for less. It must outlive this allocator, which calls it one thread at a time.
  // Throws Error for a limit of 0 or a fraction outside 0 to 1.
  explicit BfcAllocator(BfcOptions options,
                        std::pmr::memory_resource* upstream = std::pmr::get_default_resource());
  BfcAllocator(const BfcAllocator&) = delete;
  BfcAllocator& operator=(const BfcAllocator&) = delete;
  // Returns every region upstream, whatever is still allocated.
  ~BfcAllocator() override;

  // Null if `bytes` is 0 or does not fit. An alignment above 256 takes up to that much more memory.
  // Throws Error if `alignment` is no power of two.
  [[nodiscard]] void* TryAllocate(size_t bytes, size_t alignment = alignof(std::max_align_t));
  // Ignores null. Throws Error for any other pointer that is not a live allocation of this object.
  void Free(void* pointer);

  BfcStats stats() const;
  // A serialized tensorflow.MemoryDump, with the bytes in use before each of the last 4096
  // allocations and frees. Saved to a file, it is what `tfdig show` reads.
  std::string Dump() const;

 private:
  struct State;

  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* pointer, size_t bytes, size_t alignment) override;
  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override;

  std::unique_ptr<State> state_;
};

}  // namespace tfdig
