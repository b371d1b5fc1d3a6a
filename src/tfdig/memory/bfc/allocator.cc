#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "tfdig/bfc_allocator.h"
#include "tfdig/error.h"
#include "tfdig/memory/bfc/allocator_state.h"

namespace tfdig {
namespace {

thread_local const BfcScope* innermost_scope = nullptr;

[[noreturn]] void ThrowMisuse(const char* cause) {
  throw Error(ErrorCode::kUsage, {.place = "BfcAllocator", .cause = cause});
}

void* PointerTo(uint64_t address) { return std::bit_cast<void*>(address); }

}  // namespace

std::optional<uint64_t> memory::ResourceDevice::Acquire(uint64_t size) {
  try {
    return std::bit_cast<uint64_t>(upstream_->allocate(size, kGranule));
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

void memory::ResourceDevice::Release(uint64_t address, uint64_t size) {
  upstream_->deallocate(PointerTo(address), size, kGranule);
}

BfcScope::BfcScope(std::string op_name, uint64_t step_id)
    : op_name_(std::move(op_name)), step_id_(step_id), outer_(innermost_scope) {
  innermost_scope = this;
}

BfcScope::~BfcScope() { innermost_scope = outer_; }

BfcAllocator::BfcAllocator(BfcOptions options, std::pmr::memory_resource* upstream) {
  const double fraction = options.fragmentation_fraction;
  const bool is_share = fraction >= 0 && fraction <= 1;
  if (!is_share) ThrowMisuse("fragmentation_fraction must be from 0 to 1");
  if (options.limit == 0) ThrowMisuse("the limit is 0");
  if (upstream == nullptr) ThrowMisuse("upstream is null");
  state_ = std::make_unique<State>(std::move(options), upstream);
}

BfcAllocator::~BfcAllocator() = default;

void* BfcAllocator::TryAllocate(size_t bytes, size_t alignment) {
  if (alignment == 0 || (alignment & (alignment - 1)) != 0) {
    ThrowMisuse("an alignment must be a power of two");
  }
  if (bytes == 0) return nullptr;
  const BfcScope* scope = innermost_scope;
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  memory::Owner owner;
  if (scope != nullptr) owner = {state.pool.NumberOp(scope->op_name_), scope->step_id_};
  state.live.Reserve(state.pool.handle_bound());
  const memory::Handle handle =
      state.pool.Allocate(bytes, memory::Excess(alignment, memory::kGranule), owner);
  if (handle == memory::kNoChunk) return nullptr;
  const uint64_t address = (state.pool.node(handle).address + alignment - 1) & ~(alignment - 1);
  state.live.Insert(address, handle);
  return PointerTo(address);
}

void BfcAllocator::Free(void* pointer) {
  if (pointer == nullptr) return;
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  const memory::Handle handle = state.live.Take(std::bit_cast<uint64_t>(pointer));
  if (handle == memory::kNoChunk) ThrowMisuse("the pointer to free is not a live allocation");
  state.pool.Free(handle);
}

BfcStats BfcAllocator::stats() const {
  const std::lock_guard lock(state_->mutex);
  return state_->pool.stats();
}

void* BfcAllocator::do_allocate(size_t bytes, size_t alignment) {
  void* pointer = TryAllocate(std::max<size_t>(bytes, 1), alignment);
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

void BfcAllocator::do_deallocate(void* pointer, size_t /*bytes*/, size_t /*alignment*/) {
  Free(pointer);
}

bool BfcAllocator::do_is_equal(const std::pmr::memory_resource& other) const noexcept {
  return this == &other;
}

}  // namespace tfdig
