#include "tfdig/base/bytes.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <vector>

#include "tfdig/base/sizes.h"

namespace tfdig {
namespace {

// Not from malloc. It starts a large block 16 bytes into a page, where some AMD processors copy
// whole pages three times as slowly, and aligned blocks fragment its heap without bound.
char* MapBlock(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(memory);
}

class BlockPool {
 public:
  static constexpr size_t kSmallest = 128 * kKiB;
  static constexpr size_t kLargest = 16 * kMiB;

  // Never destroyed, since a block may come back while the process ends.
  static BlockPool& Instance() {
    static auto* const pool = new BlockPool;
    return *pool;
  }

  char* Take(size_t size) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(),
                                    [size](const Idle& block) { return block.size == size; });
    if (found == idle_.rend()) return nullptr;
    char* memory = found->memory;
    idle_.erase(std::next(found).base());
    idle_bytes_ -= size;
    return memory;
  }

  void Give(char* memory, size_t size) {
    const std::lock_guard lock(mutex_);
    idle_.push_back({memory, size});
    idle_bytes_ += size;
    while (idle_bytes_ > kMostIdleBytes) {
      munmap(idle_.front().memory, idle_.front().size);
      idle_bytes_ -= idle_.front().size;
      idle_.erase(idle_.begin());
    }
  }

 private:
  static constexpr size_t kMostIdleBytes = 64 * kMiB;
  struct Idle {
    char* memory;
    size_t size;
  };

  // Reserved, so that Give cannot throw from a deleter.
  BlockPool() { idle_.reserve(kMostIdleBytes / kSmallest + 1); }

  std::mutex mutex_;
  std::vector<Idle> idle_;
  size_t idle_bytes_ = 0;
};

template <typename Word, typename Swap>
void SwapWords(char* data, size_t size, Swap swap) {
  for (size_t at = 0; at + sizeof(Word) <= size; at += sizeof(Word)) {
    Store<Word>(data + at, swap(Load<Word>(data + at)));
  }
}

}  // namespace

Bytes Bytes::Own(std::string text) {
  auto owner = std::make_shared<const std::string>(std::move(text));
  return {*owner, owner};
}

Buffer::Buffer(size_t size) : size_(size) {
  if (size < BlockPool::kSmallest) {
    memory_.reset(new char[size], std::default_delete<char[]>());
    return;
  }
  if (size > BlockPool::kLargest) {
    memory_.reset(MapBlock(size), [size](char* memory) { munmap(memory, size); });
    return;
  }
  const size_t rounded = std::bit_ceil(size);
  char* recycled = BlockPool::Instance().Take(rounded);
  memory_.reset(recycled != nullptr ? recycled : MapBlock(rounded),
                [rounded](char* memory) { BlockPool::Instance().Give(memory, rounded); });
}

void SwapBytes(char* data, size_t size, size_t width) {
  if (width == 2) SwapWords<uint16_t>(data, size, [](uint16_t x) { return __builtin_bswap16(x); });
  if (width == 4) SwapWords<uint32_t>(data, size, [](uint32_t x) { return __builtin_bswap32(x); });
  if (width == 8) SwapWords<uint64_t>(data, size, [](uint64_t x) { return __builtin_bswap64(x); });
}

void AppendVarint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

}  // namespace tfdig
