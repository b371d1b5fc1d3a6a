// The way of encoded rows to their files: shuffled, dealt into shards, and compressed.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tfdig/io/sink.h"
#include "tfdig/rows/files/compression.h"

namespace tfdig::dataset {

class ItemSink {
 public:
  virtual ~ItemSink() = default;
  virtual void Add(std::string_view item) = 0;
  virtual void Finish() = 0;
};
using ItemSinkPtr = std::unique_ptr<ItemSink>;

// Lists of items that go to one scratch file once they outgrow a fixed amount of memory.
class Spool {
 public:
  explicit Spool(size_t lists, uint64_t memory);

  // The item is the two parts joined.
  void Add(size_t list, std::string_view first, std::string_view second = {});
  // After this, reading is thread-safe, and nothing more may be added.
  void Seal();

  uint64_t count(size_t list) const { return lists_[list].count; }
  uint64_t bytes(size_t list) const { return lists_[list].bytes; }
  // Items [begin, end) of a list.
  void Read(size_t list, uint64_t begin, uint64_t end,
            const std::function<void(std::string_view)>& take) const;

 private:
  struct Extent {
    uint64_t first_item;
    uint64_t offset;
    uint64_t size;
  };
  struct List {
    std::vector<Extent> extents;
    std::string pending;
    uint64_t first_pending = 0;
    uint64_t count = 0;
    uint64_t bytes = 0;
  };

  void Flush(List& list, std::string_view more);

  std::vector<List> lists_;
  size_t pending_limit_;
  std::optional<ScratchFile> scratch_;
  SourcePtr source_;
};

// Orders items by ShuffleKey, so the order depends on nothing but the seed and their number.
// `memory` is about what it holds at most.
ItemSinkPtr Shuffle(ItemSinkPtr next, uint64_t seed, uint64_t memory = 48 * kMiB);
// Output `index + 1` of SplitMix64 from the state `seed`. No two indexes have the same key.
uint64_t ShuffleKey(uint64_t seed, uint64_t index);

// `out` must outlive the result.
ItemSinkPtr OneFile(Sink& out, Compression compression);

enum class Dealing {
  kRuns,    // consecutive runs, the first (count mod shards) longer by one
  kInTurn,  // item i goes to shard i mod shards
};
// The first file is opened at once, and the rest at the end, one call at a time. They are then
// compressed in parallel.
ItemSinkPtr ShardFiles(size_t shards, Dealing dealing, Compression compression,
                       std::function<FileSink&(size_t shard)> open);
// The same for a format that `start` begins in each file.
using FileFormat = std::function<ItemSinkPtr(Sink& out)>;
ItemSinkPtr ShardFiles(size_t shards, Dealing dealing, FileFormat start,
                       std::function<FileSink&(size_t shard)> open);
// Of `count` items in consecutive runs, the first that `shard` has.
uint64_t RunStart(uint64_t count, size_t shards, size_t shard);

}  // namespace tfdig::dataset
