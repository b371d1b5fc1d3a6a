// Shares one allocator among threads, for ThreadSanitizer. Each fills its blocks, so that two
// threads that were given the same memory would race. With an argument, they do race.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "tfdig/bfc_allocator.h"

namespace {

void Churn(tfdig::BfcAllocator& allocator, char mark, char* shared) {
  const tfdig::BfcScope scope(std::string(1, mark));
  std::mt19937 random(mark);
  std::vector<std::span<char>> blocks(32);
  if (shared != nullptr) *shared = mark;
  for (int i = 0; i < 3000; ++i) {
    std::span<char>& block = blocks[random() % blocks.size()];
    if (!block.empty() && (block.front() != mark || block.back() != mark)) std::abort();
    allocator.Free(block.data());
    const size_t size = 1 + random() % (i % 50 == 0 ? 100000 : 2000);
    auto* data = static_cast<char*>(allocator.TryAllocate(size, size_t{1} << random() % 12));
    block = {data, data != nullptr ? size : 0};
    std::ranges::fill(block, mark);
    if (i % 100 == 0 && allocator.stats().in_use_bytes < block.size()) std::abort();
  }
  for (const std::span<char> block : blocks) allocator.Free(block.data());
}

}  // namespace

int main(int argc, char** /*argv*/) {
  tfdig::BfcAllocator allocator(
      {.limit = 1 << 19, .allow_growth = true, .first_region = 4096, .garbage_collection = true});
  static char shared = 0;
  {
    std::vector<std::jthread> threads;
    for (const char mark : {'a', 'b', 'c', 'd'}) {
      threads.emplace_back(Churn, std::ref(allocator), mark, argc > 1 ? &shared : nullptr);
    }
  }
  std::printf("%ju in use\n", static_cast<uintmax_t>(allocator.stats().in_use_bytes));
}
