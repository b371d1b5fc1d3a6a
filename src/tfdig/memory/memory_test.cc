#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "tfdig/bfc_allocator.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/log/cursor.h"
#include "tfdig/memory/log/reader.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/replay.h"
#include "tfdig/testing/files.h"

namespace tfdig::memory {
namespace {

// Real memory up to a capacity, and an account of it.
class CappedResource final : public std::pmr::memory_resource {
 public:
  explicit CappedResource(size_t capacity) : capacity_(capacity) {}

  size_t held = 0;
  std::map<uint64_t, size_t> regions;

 private:
  void* do_allocate(size_t bytes, size_t alignment) override {
    if (held + bytes > capacity_) throw std::bad_alloc();
    void* region = std::pmr::new_delete_resource()->allocate(bytes, alignment);
    held += regions[reinterpret_cast<uint64_t>(region)] = bytes;
    return region;
  }
  void do_deallocate(void* region, size_t bytes, size_t alignment) override {
    EXPECT_EQ(regions[reinterpret_cast<uint64_t>(region)], bytes);
    regions.erase(reinterpret_cast<uint64_t>(region));
    held -= bytes;
    std::pmr::new_delete_resource()->deallocate(region, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  size_t capacity_;
};

Heap HeapOf(const BfcAllocator& allocator) {
  tensorflow::MemoryDump dump;
  EXPECT_TRUE(dump.ParseFromString(allocator.Dump()));
  CheckDump(dump, "dump", ThrowDamage);
  return HeapOfDump(dump, "dump");
}

// The chunks tile each region, no two free ones touch within it, and those in use are the live.
void ExpectInvariants(const Heap& heap, const CappedResource& device,
                      const std::map<uint64_t, size_t>& live) {
  auto chunk = heap.chunks.begin();
  std::map<uint64_t, size_t> used;
  for (const auto& [start, size] : device.regions) {
    uint64_t at = start;
    for (; at < start + size; at += chunk++->size) {
      ASSERT_TRUE(chunk != heap.chunks.end() && chunk->address == at);
      ASSERT_TRUE(at == start || chunk->in_use || chunk[-1].in_use);
      if (!chunk->in_use) continue;
      used[at] = chunk->requested;
      ASSERT_GE(chunk->size, chunk->requested);
      ASSERT_LT(chunk->size, 2 * RoundUp(chunk->requested));
    }
    ASSERT_EQ(at, start + size);
  }
  EXPECT_TRUE(chunk == heap.chunks.end());
  EXPECT_EQ(used, live);
}

// By plain search. 0 if no chunk is large enough.
uint64_t BestFitIn(const Heap& heap, size_t bytes) {
  const Chunk* best = nullptr;
  for (const Chunk& chunk : heap.chunks) {
    if (!chunk.in_use && chunk.size >= bytes && (best == nullptr || chunk.size < best->size)) {
      best = &chunk;
    }
  }
  return best != nullptr ? best->address : 0;
}

void ChurnAndCheck(uint32_t seed, BfcAllocator& allocator, const CappedResource& device) {
  std::mt19937 random(seed);
  std::map<uint64_t, size_t> live;
  Heap heap = HeapOf(allocator);
  for (int i = 0; i < 300 && !::testing::Test::HasFailure(); ++i) {
    const bool draining = i % 150 > 100;
    if (!live.empty() && random() % 10 < (draining ? 9U : 3U)) {
      const auto victim = std::next(live.begin(), random() % live.size());
      allocator.Free(std::bit_cast<void*>(victim->first));
      live.erase(victim);
    } else {
      const size_t bytes = 1 + random() % (size_t{1} << (9 + random() % 10));
      const auto address = reinterpret_cast<uint64_t>(allocator.TryAllocate(bytes));
      const uint64_t best = BestFitIn(heap, bytes);
      EXPECT_TRUE(best == 0 || address == best);
      if (address != 0) live[address] = bytes;
    }
    heap = HeapOf(allocator);
    ExpectInvariants(heap, device, live);
    EXPECT_EQ(allocator.stats().largest_free_bytes, LargestFree(heap));
    EXPECT_EQ(allocator.stats().pool_bytes, device.held);
  }
}

TEST(BfcAllocator, HoldsItsInvariantsUnderEverySetting) {
  for (uint32_t seed = 0; seed < 32; ++seed) {
    SCOPED_TRACE(seed);
    const BfcOptions options{.limit = 1'000'000,
                             .allow_growth = (seed & 1) != 0,
                             .first_region = 4096,
                             .garbage_collection = (seed & 2) != 0,
                             .fragmentation_fraction = (seed & 4) != 0 ? 0.001 : 0};
    CappedResource device((seed & 8) != 0 ? 600'000 : SIZE_MAX);
    {
      BfcAllocator allocator(options, &device);
      ChurnAndCheck(seed, allocator, device);
      EXPECT_LE(allocator.stats().peak_pool_bytes, options.limit);
    }
    EXPECT_EQ(device.held, 0U);
  }
}

TEST(BfcAllocator, FillsManyEqualHolesFromTheLowest) {
  BfcAllocator allocator({.limit = 16 * kMiB});
  std::vector<void*> holes(20000);
  for (void*& hole : holes) {
    hole = allocator.allocate(256);
    ASSERT_NE(allocator.TryAllocate(256), nullptr);
  }
  std::vector<void*> shuffled = holes;
  std::ranges::shuffle(shuffled, std::mt19937(1));
  for (void* hole : shuffled) allocator.Free(hole);
  for (void* hole : holes) ASSERT_EQ(allocator.TryAllocate(1), hole);
}

TEST(BfcAllocator, ServesContainersAndAnyAlignment) {
  BfcAllocator allocator({.limit = 8 * kMiB});
  {
    std::pmr::map<int, std::pmr::vector<int>> rows(&allocator);
    for (int i = 0; i < 100; ++i) rows[i].assign(i, i);
    EXPECT_EQ(rows[99].back(), 99);
    EXPECT_EQ(allocator.stats().allocations, 199U);
  }
  for (size_t alignment = 1; alignment <= kMiB; alignment *= 2) {
    void* empty = allocator.allocate(0);
    void* block = allocator.allocate(1000, alignment);
    const auto address = reinterpret_cast<uint64_t>(block);
    EXPECT_EQ(address % alignment, 0U);
    const Chunk holder = HeapOf(allocator).chunks[1];
    EXPECT_TRUE(holder.address <= address && address + 1000 <= holder.address + holder.size);
    allocator.deallocate(block, 1000, alignment);
    allocator.deallocate(empty, 0);
  }
  EXPECT_EQ(allocator.stats().in_use_bytes, 0U);
  EXPECT_THROW((void)allocator.allocate(9 * kMiB), std::bad_alloc);
}

TEST(BfcAllocator, RefusesMisuse) {
  EXPECT_THROW(BfcAllocator({}), Error);
  BfcAllocator allocator({.limit = kMiB});
  EXPECT_EQ(allocator.TryAllocate(0), nullptr);
  EXPECT_EQ(allocator.TryAllocate(SIZE_MAX), nullptr);
  EXPECT_EQ(allocator.TryAllocate(1, size_t{1} << 63), nullptr);
  EXPECT_THROW((void)allocator.TryAllocate(1, 24), Error);
  char* block = static_cast<char*>(allocator.TryAllocate(1000));
  EXPECT_THROW(allocator.Free(block + 8), Error);
  allocator.Free(block);
  EXPECT_THROW(allocator.Free(block), Error);
}

TEST(BfcAllocator, BackPedalsDownToOneGranule) {
  CappedResource device(300);
  BfcAllocator allocator({.limit = kGiB}, &device);
  EXPECT_EQ(allocator.TryAllocate(257), nullptr);
  EXPECT_NE(allocator.TryAllocate(256), nullptr);
  EXPECT_EQ(device.held, 256U);
}

TEST(BfcAllocator, DumpsScopesAndHistory) {
  BfcAllocator allocator({.name = "arena", .limit = kMiB});
  for (int i = 0; i < 3000; ++i) allocator.Free(allocator.TryAllocate(512));
  const BfcScope outer("layer \xff", 7);
  {
    const BfcScope inner("scratch");
    ASSERT_NE(allocator.TryAllocate(1024), nullptr);
  }
  ASSERT_NE(allocator.TryAllocate(256), nullptr);

  const Heap heap = HeapOf(allocator);
  EXPECT_EQ(heap.allocator, "arena");
  EXPECT_EQ(heap.chunks[0].op, "scratch");
  EXPECT_EQ(heap.chunks[1].op, "layer \\xff");
  EXPECT_EQ(heap.chunks[1].step_id, 7U);
  EXPECT_EQ(heap.chunks[1].action_count, 6002U);
  const std::vector<Level> levels = History(heap);
  ASSERT_EQ(levels.size(), 4096U);
  EXPECT_EQ(levels.back().action_count, 6002U);
  for (const auto& [action, bytes] : levels) {
    ASSERT_EQ(bytes, action == 6002 ? 1280 : action == 6001 ? 1024 : action % 2 * 512);
  }
}

TEST(Replay, FindsTheSmallestLimitAsAPlainSearchDoes) {
  std::mt19937 random(1);
  Trace trace;
  for (size_t i = 0; i < 200; ++i) {
    trace.Allocate({std::to_string(i), random() % 50000});
    if (i >= 9 && i % 7 != 0) trace.Free(i - 9);
  }
  uint64_t limit = 1024;
  while (Replay(trace, {{.limit = limit}}).failure) limit += 1024;
  EXPECT_EQ(FindSmallestLimit(trace, {}, 1024), limit);
}

TEST(Cursor, BoundsEverySizeThatTensorFlowRounds) {
  const std::pair<const char*, uint64_t> cases[] = {{"512B ", 512},
                                                    {"1.2KiB ", 1280},
                                                    {"183.11MiB ", 192'000'000},
                                                    {"2.11GiB ", 2'270'000'000},
                                                    {"2.75GiB ", 2'950'000'000}};
  for (const auto& [text, bytes] : cases) {
    Amount amount;
    ASSERT_TRUE(Cursor(text).TakeAmount(amount));
    EXPECT_TRUE(amount.Allows(bytes)) << text;
    EXPECT_FALSE(amount.Allows(bytes + bytes / 10)) << text;
  }
  for (const char* text :
       {"671088", "64.0 ", "2026-12-25", "9999999TiB ", "99999999999999999999 "}) {
    Amount amount;
    EXPECT_FALSE(Cursor(text).TakeAmount(amount)) << text;
  }
}

std::vector<Failure> FailuresIn(const std::string& text, size_t piece_size = kChunkSize) {
  std::vector<Failure> failures;
  const StreamPtr stream = StreamOf(MemorySource({text}, "log"), 0, UINT64_MAX, piece_size);
  ReadLog(*stream, [&](Failure failure) { failures.push_back(std::move(failure)); });
  return failures;
}

TEST(ReadLog, GivesOneResultWhereverTheStreamIsCut) {
  const std::string report = testing::ReadFile(testing::Fixture("memory/training.log"));
  const std::string chatter(20000, '.');
  const std::string log = chatter + report + chatter + report + chatter;
  const std::string error = chatter + "Out of memory while trying to allocate 512 bytes" + chatter;
  const Heap whole = FailuresIn(report).at(0).heap;
  for (const size_t piece_size : {1, 7, 64, 1000, 8193, 30000}) {
    const auto failures = FailuresIn(log, piece_size);
    ASSERT_EQ(failures.size(), 2U) << piece_size;
    for (const Failure& failure : failures) {
      EXPECT_TRUE(failure.heap.complete);
      EXPECT_TRUE(failure.heap.chunks == whole.chunks);
      EXPECT_EQ(failure.heap.shape, whole.shape);
    }
    EXPECT_EQ(BytesOf(FailuresIn(error, piece_size).at(0).heap.request), 512U);
  }
}

TEST(ReadLog, NeverMisstatesACutReport) {
  const std::string report = testing::ReadFile(testing::Fixture("memory/training.log"));
  const Heap whole = FailuresIn(report).at(0).heap;
  for (size_t cut = 0; cut < report.size(); cut += 7) {
    for (const std::string& part : {report.substr(0, cut), report.substr(cut)}) {
      for (const Failure& failure : FailuresIn(part)) {
        for (const auto figure : {&Heap::request, &Heap::limit, &Heap::pool, &Heap::in_use}) {
          const std::optional<Amount> read = failure.heap.*figure;
          ASSERT_TRUE(!read || read->Allows(BytesOf(whole.*figure).value_or(0))) << cut;
        }
        ASSERT_TRUE(!failure.heap.complete || failure.heap.chunks == whole.chunks) << cut;
      }
    }
  }
}

}  // namespace
}  // namespace tfdig::memory
