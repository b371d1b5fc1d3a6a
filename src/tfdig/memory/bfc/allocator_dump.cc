#include "tfdig/bfc_allocator.h"
#include "tfdig/memory/bfc/allocator_state.h"
#include "tfdig/memory/dump.h"

namespace tfdig {

std::string BfcAllocator::Dump() const {
  std::unique_lock lock(state_->mutex);
  const memory::Heap heap = state_->pool.ToHeap();
  lock.unlock();
  return memory::SerializeDump(heap);
}

}  // namespace tfdig
