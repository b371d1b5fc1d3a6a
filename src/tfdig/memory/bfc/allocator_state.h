// The inside of a BfcAllocator. Dump lives in a file of its own, so that a program which never
// calls it needs no protobuf.
#pragma once

#include <memory_resource>
#include <mutex>

#include "tfdig/bfc_allocator.h"
#include "tfdig/memory/bfc/address_table.h"
#include "tfdig/memory/bfc/pool.h"

namespace tfdig {
namespace memory {

class ResourceDevice final : public Device {
 public:
  explicit ResourceDevice(std::pmr::memory_resource* upstream) : upstream_(upstream) {}

  std::optional<uint64_t> Acquire(uint64_t size) override;
  void Release(uint64_t address, uint64_t size) override;

 private:
  std::pmr::memory_resource* upstream_;
};

}  // namespace memory

struct BfcAllocator::State {
  State(BfcOptions options, std::pmr::memory_resource* upstream)
      : device(upstream), pool(std::move(options), device) {}

  std::mutex mutex;
  memory::ResourceDevice device;
  memory::Pool pool;
  memory::AddressTable live;
};

}  // namespace tfdig
