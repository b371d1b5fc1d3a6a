// Plays one trace on TensorFlow's BFCAllocator and on ours, for bench/jobs/memory.py. It is built
// against TensorFlow's package, and so apart from the rest.
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <vector>

#include "tfdig/bfc_allocator.h"
#include "xla/tsl/framework/bfc_allocator.h"

namespace {

constexpr size_t kLimit = size_t{2} << 30;
constexpr size_t kAlignment = 64;

// Neither allocator touches its memory, so the one region is only an address.
// NOLINTNEXTLINE(performance-no-int-to-ptr)
void* Region() { return reinterpret_cast<void*>(uintptr_t{1} << 40); }

struct TheirDevice : tsl::SubAllocator {
  TheirDevice() : SubAllocator({}, {}) {}
  void* Alloc(size_t /*alignment*/, size_t bytes, size_t* received) override {
    *received = bytes;
    return Region();
  }
  void Free(void* /*region*/, size_t /*bytes*/) override {}
  bool SupportsCoalescing() const override { return false; }
};

struct OurDevice : std::pmr::memory_resource {
  void* do_allocate(size_t /*bytes*/, size_t /*alignment*/) override { return Region(); }
  void do_deallocate(void* /*region*/, size_t /*bytes*/, size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

// Allocates `bytes` into the slot, or frees the slot if that is 0.
struct Operation {
  uint32_t slot;
  uint32_t bytes;
};

// Returns a hash of every address that was given.
template <typename Allocate, typename Free>
uint64_t Play(const Operation* trace, int count, int rounds, Allocate allocate, Free free) {
  std::vector<void*> slots(count);
  uint64_t hash = 0;
  for (int round = 0; round < rounds; ++round) {
    for (const Operation* operation = trace; operation != trace + count; ++operation) {
      void*& slot = slots[operation->slot];
      if (operation->bytes == 0) {
        free(slot);
      } else {
        slot = allocate(operation->bytes);
        hash = hash * 1000003 + reinterpret_cast<uintptr_t>(slot);
      }
    }
  }
  return hash;
}

}  // namespace

extern "C" uint64_t play_theirs(const Operation* trace, int count, int rounds) {
  // Made once, because it spends time in step with the limit to set a region up.
  static auto* const allocator =
      new tsl::BFCAllocator(std::make_unique<TheirDevice>(), kLimit, "bfc",
                            {.allow_growth = false, .allow_retry_on_failure = false});
  return Play(
      trace, count, rounds, [](size_t bytes) { return allocator->AllocateRaw(kAlignment, bytes); },
      [](void* pointer) { allocator->DeallocateRaw(pointer); });
}

extern "C" uint64_t play_ours(const Operation* trace, int count, int rounds) {
  static OurDevice device;
  static tfdig::BfcAllocator allocator({.limit = kLimit}, &device);
  return Play(
      trace, count, rounds, [](size_t bytes) { return allocator.TryAllocate(bytes, kAlignment); },
      [](void* pointer) { allocator.Free(pointer); });
}
