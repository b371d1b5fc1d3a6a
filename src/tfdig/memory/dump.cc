#include "tfdig/memory/dump.h"

#include <algorithm>
#include <array>
#include <limits>

#include "tfdig/base/bytes.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/proto/wire.h"

namespace tfdig::memory {
namespace {

// In the order of BinSummary's fields.
using BinTotals = std::array<uint64_t, 4>;
constexpr std::array kBinTotalNames = {"total_bytes_in_use", "total_bytes_in_bin",
                                       "total_chunks_in_use", "total_chunks_in_bin"};

std::array<BinTotals, kBinCount> TotalsByBin(const tensorflow::MemoryDump& dump) {
  std::array<BinTotals, kBinCount> bins{};
  for (const auto& chunk : dump.chunk()) {
    auto& [used_bytes, bytes, used_chunks, chunks] = bins[BinOf(chunk.size())];
    used_bytes += chunk.in_use() ? chunk.size() : 0;
    bytes += chunk.size();
    used_chunks += chunk.in_use() ? 1 : 0;
    ++chunks;
  }
  return bins;
}

bool IsBinSummary(std::string_view field) {
  for (uint64_t tag = 0, value = 0; !field.empty();) {
    if (!TakeVarint(field, tag) || !TakeVarint(field, value)) return false;
    if (tag % 8 != 0 || tag < 8 || tag > 40) return false;
  }
  return true;
}

// What every sum relies on.
bool CheckReadable(const tensorflow::MemoryDump& dump, const std::string& file,
                   const OnDamage& on_damage) {
  bool readable = true;
  const auto report = [&](std::string place, std::string cause) {
    readable = false;
    on_damage({file, std::move(place), std::move(cause)});
  };
  const auto is_size = [](int64_t bytes) { return static_cast<uint64_t>(bytes) <= kMaxBytes; };
  const auto& stats = dump.stats();
  if (!dump.has_stats()) report("", "truncated: the dump lacks stats, which are written last");
  if (!is_size(stats.bytes_in_use()) || !is_size(stats.peak_bytes_in_use())) {
    report("stats", "bytes_in_use or peak_bytes_in_use is impossible");
  }
  uint64_t pool = 0;
  for (int i = 0; i < dump.chunk_size(); ++i) {
    const int64_t size = dump.chunk(i).size();
    if (size <= 0 || static_cast<uint64_t>(size) > kMaxBytes - pool) {
      report(fmt::format("chunk {}", i), fmt::format("its size of {} is impossible", size));
    } else {
      pool += size;
    }
  }
  return readable;
}

void CheckChunks(const tensorflow::MemoryDump& dump, const std::string& file,
                 const OnDamage& on_damage) {
  std::vector<int> order(dump.chunk_size());
  int64_t in_use = 0;
  for (int i = 0; i < dump.chunk_size(); ++i) {
    const auto& chunk = dump.chunk(i);
    order[i] = i;
    in_use += chunk.in_use() ? chunk.size() : 0;
    if (chunk.size() % kGranule != 0) {
      on_damage({file, fmt::format("chunk {}", i),
                 fmt::format("its size of {} is no multiple of {}", chunk.size(), kGranule)});
    }
  }
  std::ranges::stable_sort(order, {}, [&](int i) { return dump.chunk(i).address(); });
  for (size_t i = 1; i < order.size(); ++i) {
    const auto& lower = dump.chunk(order[i - 1]);
    const uint64_t address = dump.chunk(order[i]).address();
    if (address - lower.address() < static_cast<uint64_t>(lower.size())) {
      on_damage({file, fmt::format("chunk {}", order[i]),
                 fmt::format("it overlaps chunk {} at {:#x}", order[i - 1], address)});
    }
  }
  if (in_use != dump.stats().bytes_in_use()) {
    on_damage({file, "stats",
               fmt::format("bytes_in_use is {}, but the chunks in use hold {}",
                           dump.stats().bytes_in_use(), in_use)});
  }
}

bool IsUnbinned(const tensorflow::MemChunk& chunk) { return !chunk.in_use() && chunk.bin() == -1; }

void CheckSummaries(const tensorflow::MemoryDump& dump, const std::string& file,
                    const OnDamage& on_damage) {
  if (dump.bin_summary_size() != kBinCount) {
    on_damage({file, "",
               fmt::format("it summarizes {} bins, not {}", dump.bin_summary_size(), kBinCount)});
    return;
  }
  auto bins = TotalsByBin(dump);
  // Under spatial partitioning one free chunk, the central gap, is in no bin and no summary.
  const auto gap = std::ranges::find_if(dump.chunk(), IsUnbinned);
  if (gap != dump.chunk().end()) {
    auto& [used_bytes, bytes, used_chunks, chunks] = bins[BinOf(gap->size())];
    const auto stated = dump.bin_summary(BinOf(gap->size())).total_chunks_in_bin();
    if (static_cast<uint64_t>(stated) == chunks - 1) {
      bytes -= gap->size();
      --chunks;
    }
  }
  for (int bin = 0; bin < kBinCount; ++bin) {
    const auto& summary = dump.bin_summary(bin);
    const std::string place = fmt::format("bin {}", bin);
    if (summary.bin() != bin) {
      on_damage({file, place, fmt::format("its summary is numbered {}", summary.bin())});
    }
    const std::array stated = {summary.total_bytes_in_use(), summary.total_bytes_in_bin(),
                               summary.total_chunks_in_use(), summary.total_chunks_in_bin()};
    for (size_t i = 0; i < stated.size(); ++i) {
      if (static_cast<uint64_t>(stated[i]) == bins[bin][i]) continue;
      on_damage({file, place,
                 fmt::format("{} is {}, but the chunks give {}", kBinTotalNames[i], stated[i],
                             bins[bin][i])});
    }
  }
}

uint64_t NotNegative(int64_t number) { return std::max<int64_t>(number, 0); }

Chunk ChunkOf(const tensorflow::MemChunk& stored) {
  Chunk chunk{stored.address(), NotNegative(stored.size()), stored.in_use()};
  // A free chunk keeps the details of its last use.
  if (!chunk.in_use) return chunk;
  chunk.requested = NotNegative(stored.requested_size());
  chunk.action_count = stored.action_count();
  chunk.step_id = stored.step_id();
  chunk.op = stored.op_name();
  return chunk;
}

// A message with a string that is not UTF-8 could not be parsed again.
std::string AsUtf8(std::string_view name) {
  std::string valid;
  while (!name.empty()) {
    const size_t length = Utf8SequenceLength(name);
    valid += length == 0 ? fmt::format("\\x{:02x}", static_cast<uint8_t>(name[0]))
                         : std::string(name.substr(0, length));
    name.remove_prefix(std::max<size_t>(length, 1));
  }
  return valid;
}

void AddChunk(const Chunk& chunk, tensorflow::MemoryDump& dump) {
  auto& stored = *dump.add_chunk();
  stored.set_address(chunk.address);
  stored.set_size(chunk.size);
  stored.set_requested_size(chunk.requested);
  stored.set_bin(chunk.in_use ? -1 : BinOf(chunk.size));
  stored.set_op_name(AsUtf8(chunk.op));
  stored.set_action_count(chunk.action_count);
  stored.set_in_use(chunk.in_use);
  stored.set_step_id(chunk.step_id);
}

void AddSummaries(tensorflow::MemoryDump& dump) {
  for (const auto& [used_bytes, bytes, used_chunks, chunks] : TotalsByBin(dump)) {
    auto& summary = *dump.add_bin_summary();
    summary.set_bin(dump.bin_summary_size() - 1);
    summary.set_total_bytes_in_use(used_bytes);
    summary.set_total_bytes_in_bin(bytes);
    summary.set_total_chunks_in_use(used_chunks);
    summary.set_total_chunks_in_bin(chunks);
  }
}

}  // namespace

int CountOpeningSummaries(std::string_view head) {
  std::string_view field;
  TakeField(head, BytesTag(1), field);
  int count = 0;
  while (TakeField(head, BytesTag(2), field) && IsBinSummary(field)) ++count;
  return count;
}

void CheckDump(const tensorflow::MemoryDump& dump, const std::string& file,
               const OnDamage& on_damage) {
  if (!CheckReadable(dump, file, on_damage)) return;
  CheckChunks(dump, file, on_damage);
  CheckSummaries(dump, file, on_damage);
}

Heap HeapOfDump(const tensorflow::MemoryDump& dump, const std::string& file) {
  CheckReadable(dump, file, ThrowDamage);
  const auto& stats = dump.stats();
  Heap heap{.allocator = dump.allocator_name(),
            .complete = true,
            .in_use = Amount{NotNegative(stats.bytes_in_use())},
            .peak = Amount{NotNegative(stats.peak_bytes_in_use())},
            .largest_allocation = Amount{NotNegative(stats.largest_alloc_size())},
            .allocations = NotNegative(stats.num_allocs())};
  CheckDump(dump, file, [&](const Problem& problem) {
    if (!heap.complete) return;
    heap.complete = false;
    heap.caveats.push_back(
        fmt::format("The dump disagrees with itself ({}), so its chunks are not added up. "
                    "`tfdig verify` lists every problem.",
                    Problem{"", problem.place, problem.cause}.ToString()));
  });
  uint64_t pool = 0;
  for (const auto& chunk : dump.chunk()) pool += heap.chunks.emplace_back(ChunkOf(chunk)).size;
  std::ranges::stable_sort(heap.chunks, {}, &Chunk::address);
  if (heap.complete) heap.pool = Amount{pool};
  for (const auto& snapshot : dump.snap_shot()) {
    heap.snapshots.push_back({snapshot.action_count(), NotNegative(snapshot.size())});
  }
  return heap;
}

std::string SerializeDump(const Heap& heap) {
  tensorflow::MemoryDump dump;
  dump.set_allocator_name(AsUtf8(heap.allocator));
  for (const Chunk& chunk : heap.chunks) AddChunk(chunk, dump);
  AddSummaries(dump);
  for (const Level& level : heap.snapshots) {
    auto& snapshot = *dump.add_snap_shot();
    snapshot.set_action_count(level.action_count);
    snapshot.set_size(level.bytes);
  }
  auto& stats = *dump.mutable_stats();
  stats.set_num_allocs(heap.allocations.value_or(0));
  stats.set_bytes_in_use(BytesOf(heap.in_use).value_or(0));
  stats.set_peak_bytes_in_use(BytesOf(heap.peak).value_or(stats.bytes_in_use()));
  stats.set_largest_alloc_size(BytesOf(heap.largest_allocation).value_or(0));
  stats.set_fragmentation_metric(
      static_cast<float>(Fragmentation(heap).value_or(std::numeric_limits<double>::quiet_NaN())));
  return SerializeBinary(dump);
}

}  // namespace tfdig::memory
