// The state of a BFC allocator at one moment, from a dump, a log or a replay, and why a request
// failed. open.h reads one. All of it is plain data, and the functions share no state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tfdig::memory {

// Every chunk's size is a multiple of this.
constexpr uint64_t kGranule = 256;
// No size is believed beyond this, so that a few can be added without overflow.
constexpr uint64_t kMaxBytes = uint64_t{1} << 60;
constexpr int kBinCount = 21;

constexpr uint64_t RoundUp(uint64_t bytes) { return (bytes + kGranule - 1) / kGranule * kGranule; }
constexpr uint64_t Excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

// A size, which a log may give only in rounded units. The true one is within `slack` of `bytes`.
struct Amount {
  uint64_t bytes = 0;
  uint64_t slack = 0;

  bool exact() const { return slack == 0; }
  bool Allows(uint64_t size) const { return Excess(size, bytes) + Excess(bytes, size) <= slack; }
  // As the allocator rounds a request.
  Amount Rounded() const { return {RoundUp(bytes), exact() ? 0 : slack + kGranule}; }
  bool operator==(const Amount&) const = default;
};

struct Chunk {
  uint64_t address = 0;
  uint64_t size = 0;
  bool in_use = false;
  // The rest is 0 or empty if the chunk is free, or if it was not recorded.
  uint64_t requested = 0;
  uint64_t action_count = 0;  // of its allocation
  uint64_t step_id = 0;
  std::string op;

  bool operator==(const Chunk&) const = default;
};

// The bytes in use after an action, which is an allocation or a free.
struct Level {
  uint64_t action_count = 0;
  uint64_t bytes = 0;
};

// Who refused the memory.
enum class Origin {
  kPool,         // a BFC allocator, or one that the message does not name
  kCopy,         // the same, for a tensor that was being copied to the device
  kAsyncPool,    // the cuda_async allocator
  kDriver,       // the GPU's driver, asked for a region of the pool or for a context
  kOutsidePool,  // the driver, asked by cuDNN, cuBLAS or the loader of kernels
  kSystem,       // the operating system, asked for main memory
  kTpuCompiler,
  kTpuRuntime,
};

// A buffer of a compiled program, or the tensors of one node, as an error lists them.
struct Buffer {
  uint64_t bytes = 0;
  std::optional<uint64_t> unpadded_bytes;
  std::string op;
  std::string source;  // "model.py:57"
  std::string shape;   // "f32[32,8192]"
};

// What XLA's compiler says of one program.
struct Program {
  std::optional<Amount> total, arguments, outputs, temporaries, constants;
  std::optional<Amount> excess;            // over the limit
  std::optional<Amount> estimate, budget;  // of its warning that it could not save enough
  std::string space;                       // of a TPU: "hbm" or "vmem"
};

// The driver's refusals of regions, after each of which a pool asks for a tenth less.
struct Refusals {
  uint64_t count = 0;
  uint64_t largest = 0;
  uint64_t last = 0;
};

// What the input does not tell is absent or empty.
struct Heap {
  std::string allocator;
  std::vector<Chunk> chunks;  // by address
  bool complete = false;      // the chunks are all there
  std::optional<uint64_t> regions;
  std::optional<Amount> limit, pool, in_use, peak, largest_allocation;
  std::optional<uint64_t> allocations;
  std::vector<Level> snapshots;  // as a dump stores them; History gives their meaning

  std::optional<Amount> request;  // rounded up
  std::string op;
  std::optional<std::vector<int64_t>> shape;
  std::string dtype;
  std::string occupancy;  // the log's bar

  bool warnings_only = false;  // of a log in which only optional requests were refused
  bool lacks_info = false;     // of a log without the allocator's INFO lines
  bool from_log = false;
  std::vector<std::string> caveats;  // sentences on how far the input can be trusted

  Origin origin = Origin::kPool;
  std::string device;  // "GPU:0"
  std::optional<Amount> device_free, device_total;
  Program program;
  std::vector<Buffer> buffers;  // the largest, largest first
  Refusals refusals;            // of the card's memory
  Refusals pinned_refusals;     // of main memory that the card can reach
  std::string node;             // that the exception names, where a report's heading names no `op`
  bool partitioned = false;     // the pool is one region, filled from both ends
  bool lacks_error = false;     // of a log that warns or plans, but shows no failure
  std::string unexplained;      // a line that may or may not mean a lack of memory
};

enum class MemoryKind { kUnknown, kGpu, kTpu, kHost };
MemoryKind KindOfMemory(const Heap& heap);

std::optional<uint64_t> BytesOf(const std::optional<Amount>& amount);
int BinOf(uint64_t size);

std::optional<uint64_t> FreeBytes(const Heap& heap);
// These two need a complete list. The second is the share of free bytes outside the largest chunk.
std::optional<uint64_t> LargestFree(const Heap& heap);
std::optional<double> Fragmentation(const Heap& heap);
// Whether no figure but the request was rounded.
bool FiguresExact(const Heap& heap);

// The levels that the snapshots vouch for, oldest first, ending with the present one.
std::vector<Level> History(const Heap& heap);

// Chunks in use that share an operation, or a size.
struct Holding {
  std::string op;
  uint64_t chunk_size = 0;
  uint64_t bytes = 0;
  uint64_t chunks = 0;
};
// Largest first.
std::vector<Holding> HoldingsByOp(const Heap& heap);
std::vector<Holding> HoldingsBySize(const Heap& heap);

// Cuts the listed chunks, end to end, into `cells` equal parts, and gives the share of each in use.
std::vector<double> Occupancy(const Heap& heap, size_t cells);

enum class Verdict {
  kNoFailure,
  kRequestExceedsLimit,
  kExhausted,
  kPoolCouldNotGrow,
  kFragmented,
  kUnknown,
  kProgramExceedsLimit,
  kDeviceRefused,
  kNoRoomOutsidePool,
  kHostRefused,
};

// As in JSON: "pool_could_not_grow".
std::string_view VerdictName(Verdict verdict);

// Each string is made of whole sentences.
struct Diagnosis {
  Verdict verdict = Verdict::kUnknown;
  std::string headline;
  std::string arithmetic;
  std::vector<std::string> advice;
  std::vector<std::string> caveats;  // the heap's own, and any doubt about the verdict
};

// `supposed` says that the request came from the user, and so need not have failed.
Diagnosis Diagnose(const Heap& heap, bool supposed = false);

// Puts a request and a limit, in bytes, in place of the heap's own. A dump records neither.
void Suppose(Heap& heap, std::optional<uint64_t> request, std::optional<uint64_t> limit);

// A serialized tensorflow.MemoryDump. The heap must be complete.
std::string SerializeDump(const Heap& heap);

}  // namespace tfdig::memory
