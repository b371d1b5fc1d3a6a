#include "tfdig/heap.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <string_view>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig::memory {
namespace {

template <typename Key>
std::vector<Holding> LargestFirst(std::map<Key, Holding> groups) {
  std::vector<Holding> holdings;
  holdings.reserve(groups.size());
  for (auto& [key, holding] : groups) holdings.push_back(std::move(holding));
  std::ranges::stable_sort(holdings, std::greater(), &Holding::bytes);
  return holdings;
}

}  // namespace

std::optional<uint64_t> BytesOf(const std::optional<Amount>& amount) {
  return amount ? std::optional(amount->bytes) : std::nullopt;
}

MemoryKind KindOfMemory(const Heap& heap) {
  switch (heap.origin) {
    case Origin::kSystem:
      return MemoryKind::kHost;
    case Origin::kTpuCompiler:
    case Origin::kTpuRuntime:
      return MemoryKind::kTpu;
    case Origin::kAsyncPool:
    case Origin::kDriver:
    case Origin::kOutsidePool:
      return MemoryKind::kGpu;
    case Origin::kPool:
    case Origin::kCopy:
      break;
  }
  const std::string name = Lower(heap.allocator.empty() ? heap.device : heap.allocator);
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (has("host") || has("cpu")) return MemoryKind::kHost;
  if (has("tpu")) return MemoryKind::kTpu;
  return has("gpu") ? MemoryKind::kGpu : MemoryKind::kUnknown;
}

int BinOf(uint64_t size) {
  return std::clamp(static_cast<int>(std::bit_width(size / kGranule)) - 1, 0, kBinCount - 1);
}

std::optional<uint64_t> FreeBytes(const Heap& heap) {
  if (!heap.pool || !heap.in_use) return std::nullopt;
  return Excess(heap.pool->bytes, heap.in_use->bytes);
}

std::optional<uint64_t> LargestFree(const Heap& heap) {
  if (!heap.complete) return std::nullopt;
  uint64_t largest = 0;
  for (const Chunk& chunk : heap.chunks) {
    if (!chunk.in_use) largest = std::max(largest, chunk.size);
  }
  return largest;
}

std::optional<double> Fragmentation(const Heap& heap) {
  const uint64_t free = FreeBytes(heap).value_or(0);
  const auto largest = LargestFree(heap);
  if (free == 0 || !largest) return std::nullopt;
  return static_cast<double>(Excess(free, *largest)) / static_cast<double>(free);
}

bool FiguresExact(const Heap& heap) {
  return std::ranges::all_of(
      std::array{heap.limit, heap.pool, heap.in_use, heap.peak},
      [](const std::optional<Amount>& figure) { return !figure || figure->exact(); });
}

std::vector<Level> History(const Heap& heap) {
  if (heap.snapshots.empty() || !heap.in_use) return {};
  // TensorFlow's first entry is garbage or the newest level, and its newest action has no entry.
  std::vector<Level> levels(heap.snapshots.begin() + 1, heap.snapshots.end());
  levels.push_back({heap.snapshots.back().action_count + 1, heap.in_use->bytes});
  return levels;
}

std::vector<Holding> HoldingsByOp(const Heap& heap) {
  std::map<std::string_view, Holding> groups;
  for (const Chunk& chunk : heap.chunks) {
    if (!chunk.in_use || chunk.op.empty()) continue;
    Holding& holding = groups[chunk.op];
    if (holding.chunks++ == 0) holding.op = chunk.op;
    holding.bytes += chunk.size;
  }
  return LargestFirst(std::move(groups));
}

std::vector<Holding> HoldingsBySize(const Heap& heap) {
  std::map<uint64_t, Holding> groups;
  for (const Chunk& chunk : heap.chunks) {
    if (!chunk.in_use) continue;
    Holding& holding = groups[chunk.size];
    holding.chunk_size = chunk.size;
    holding.bytes += chunk.size;
    ++holding.chunks;
  }
  return LargestFirst(std::move(groups));
}

std::vector<double> Occupancy(const Heap& heap, size_t cells) {
  // Positions are scaled by `cells`, so that each cell is exactly `total` long.
  using Wide = __uint128_t;
  Wide total = 0;
  for (const Chunk& chunk : heap.chunks) total += chunk.size;
  if (total == 0) return {};
  std::vector<Wide> used(cells);
  Wide at = 0;
  for (const Chunk& chunk : heap.chunks) {
    const Wide end = at + Wide{chunk.size} * cells;
    while (at < end) {
      const Wide cell = at / total;
      const Wide stop = std::min(end, (cell + 1) * total);
      if (chunk.in_use) used[static_cast<size_t>(cell)] += stop - at;
      at = stop;
    }
  }
  std::vector<double> shares(cells);
  for (size_t i = 0; i < cells; ++i) {
    shares[i] = static_cast<double>(used[i]) / static_cast<double>(total);
  }
  return shares;
}

void Suppose(Heap& heap, std::optional<uint64_t> request, std::optional<uint64_t> limit) {
  if (std::max(request, limit) > kMaxBytes)
    throw Usage("a size must not pass " + HumanBytes(kMaxBytes));
  if (request) {
    const Amount rounded{RoundUp(*request)};
    if (heap.request && !heap.request->Allows(rounded.bytes)) {
      // These describe the request that it replaces.
      heap.op.clear();
      heap.node.clear();
      heap.shape.reset();
      heap.dtype.clear();
    }
    heap.request = rounded;
  }
  if (limit) {
    heap.limit = Amount{*limit};
    if (heap.pool && heap.pool->bytes > *limit + heap.pool->slack) {
      heap.caveats.push_back(
          fmt::format("The pool already holds {}, so the run's own limit was higher than --limit.",
                      HumanBytes(heap.pool->bytes)));
    }
  }
}

}  // namespace tfdig::memory
