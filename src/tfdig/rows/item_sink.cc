#include "tfdig/rows/item_sink.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"

namespace tfdig::dataset {
namespace {

constexpr uint64_t kShardSpoolMemory = 32 * kMiB;

// Sorts items that start with their key. Each level deals them by one more byte of it.
class KeySorter {
 public:
  KeySorter(uint64_t memory, int level)
      : memory_(memory), level_(level), spool_(kLists, memory / 2) {}

  void Add(std::string_view key, std::string_view item) {
    spool_.Add(static_cast<uint8_t>(key[7 - level_]), key, item);
  }

  void Drain(ItemSink& next, Progress& progress) {
    spool_.Seal();
    for (size_t list = 0; (list = DrainSmallLists(list, next, progress)) < kLists; ++list) {
      const uint64_t count = spool_.count(list);
      if (count == 1) {
        spool_.Read(list, 0, count, [&](std::string_view keyed) { next.Add(keyed.substr(8)); });
        progress.Advance(spool_.bytes(list));
        continue;
      }
      KeySorter deeper(memory_, level_ + 1);
      spool_.Read(list, 0, count, [&](std::string_view keyed) {
        deeper.Add(keyed.substr(0, 8), keyed.substr(8));
        progress.Advance(0);
      });
      deeper.Drain(next, progress);
    }
  }

 private:
  static constexpr size_t kLists = 256;

  struct Entry {
    uint64_t key;
    size_t start;
    size_t size;
  };

  struct SortedList {
    std::string bytes;
    std::vector<Entry> entries;
  };

  uint64_t SizeInMemory(size_t list) const {
    return spool_.bytes(list) + spool_.count(list) * sizeof(Entry);
  }

  // Sorts as many at once as the memory allows. Returns the first list that is too large for it.
  size_t DrainSmallLists(size_t list, ItemSink& next, Progress& progress) const {
    size_t end = list;
    uint64_t largest = 1;
    for (; end < kLists && SizeInMemory(end) <= memory_ / 2; ++end)
      largest = std::max(largest, SizeInMemory(end));
    const auto take = [&]() -> Work {
      while (list < end && spool_.count(list) == 0) ++list;
      if (list == end) return nullptr;
      return [&, taken = list++]() -> Finish {
        return [&, sorted = Sort(taken)] {
          for (const Entry& entry : sorted.entries)
            next.Add({sorted.bytes.data() + entry.start, entry.size});
          progress.Advance(sorted.bytes.size() + 8 * sorted.entries.size());
        };
      };
    };
    OrderedPipeline(take, std::clamp<uint64_t>(memory_ / 2 / largest, 1, 2 * ThreadCount()));
    return end;
  }

  SortedList Sort(size_t list) const {
    SortedList sorted;
    sorted.bytes.reserve(spool_.bytes(list));
    sorted.entries.reserve(spool_.count(list));
    spool_.Read(list, 0, spool_.count(list), [&](std::string_view keyed) {
      sorted.entries.push_back(
          {Load<uint64_t>(keyed.data()), sorted.bytes.size(), keyed.size() - 8});
      sorted.bytes += keyed.substr(8);
    });
    std::ranges::sort(sorted.entries, {}, &Entry::key);
    return sorted;
  }

  uint64_t memory_;
  int level_;
  Spool spool_;
};

class Shuffler final : public ItemSink {
 public:
  Shuffler(ItemSinkPtr next, uint64_t seed, uint64_t memory)
      : next_(std::move(next)), seed_(seed), sorter_(std::in_place, memory, 0) {}

  void Add(std::string_view item) override {
    const uint64_t key = ShuffleKey(seed_, count_++);
    sorter_->Add({reinterpret_cast<const char*>(&key), sizeof key}, item);
    bytes_ += sizeof key + item.size();
  }

  void Finish() override {
    {
      Progress progress("shuffling", bytes_);
      sorter_->Drain(*next_, progress);
    }
    sorter_.reset();
    next_->Finish();
  }

 private:
  ItemSinkPtr next_;
  uint64_t seed_;
  std::optional<KeySorter> sorter_;
  uint64_t count_ = 0;
  uint64_t bytes_ = 0;
};

class OneFileSink final : public ItemSink {
 public:
  OneFileSink(Sink& out, Compression compression) : out_(Compress(out, compression)) {}
  void Add(std::string_view item) override { out_->Write(item); }
  void Finish() override { out_->Finish(); }

 private:
  std::unique_ptr<Compressor> out_;
};

// Runs need the count, and turns would need every file and compressor at once, so both spool.
class Sharder final : public ItemSink {
 public:
  Sharder(size_t shards, Dealing dealing, FileFormat start, std::function<FileSink&(size_t)> open)
      : shards_(shards),
        lists_(dealing == Dealing::kInTurn ? shards : 1),
        start_(std::move(start)),
        open_(std::move(open)),
        first_(open_(0)),
        spool_(lists_, kShardSpoolMemory) {}

  void Add(std::string_view item) override {
    spool_.Add(count_++ % lists_, item);
    bytes_ += item.size();
  }

  void Finish() override {
    spool_.Seal();
    Progress progress("writing shards", bytes_);
    ParallelFor(shards_, [&](size_t shard) { WriteShard(shard, progress); });
  }

 private:
  FileSink& Open(size_t shard) {
    const std::lock_guard lock(mutex_);
    return shard == 0 ? first_ : open_(shard);
  }

  void WriteShard(size_t shard, Progress& progress) {
    FileSink& file = Open(shard);
    const ItemSinkPtr out = start_(file);
    uint64_t untold = 0;
    const auto write = [&](std::string_view item) {
      out->Add(item);
      if ((untold += item.size()) >= kMiB) progress.Advance(std::exchange(untold, 0));
    };
    if (lists_ == 1) {
      spool_.Read(0, RunStart(count_, shards_, shard), RunStart(count_, shards_, shard + 1), write);
    } else {
      spool_.Read(shard, 0, spool_.count(shard), write);
    }
    progress.Advance(untold);
    out->Finish();
    file.Close();
  }

  size_t shards_;
  size_t lists_;
  FileFormat start_;
  std::function<FileSink&(size_t)> open_;
  FileSink& first_;
  Spool spool_;
  std::mutex mutex_;
  uint64_t count_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace

Spool::Spool(size_t lists, uint64_t memory)
    : lists_(lists), pending_limit_(std::clamp<uint64_t>(memory / lists, 1, kMiB)) {}

void Spool::Add(size_t list_number, std::string_view first, std::string_view second) {
  List& list = lists_[list_number];
  const size_t size = first.size() + second.size();
  if (list.pending.empty()) list.pending.reserve(pending_limit_ + 32);
  AppendVarint(list.pending, size);
  list.count += 1;
  list.bytes += size;
  if (!second.empty()) list.pending += std::exchange(first, second);
  if (list.pending.size() + first.size() < pending_limit_) {
    list.pending += first;
  } else {
    Flush(list, first);
  }
}

void Spool::Flush(List& list, std::string_view more) {
  if (!scratch_) scratch_.emplace();
  list.extents.push_back({list.first_pending, scratch_->size(), list.pending.size() + more.size()});
  scratch_->Write(list.pending);
  scratch_->Write(more);
  list.pending.clear();
  list.first_pending = list.count;
}

void Spool::Seal() {
  if (!scratch_) return;
  for (List& list : lists_) {
    if (!list.pending.empty()) Flush(list, {});
    std::string().swap(list.pending);
  }
  source_ = scratch_->AsSource("a scratch file");
}

void Spool::Read(size_t list_number, uint64_t begin, uint64_t end,
                 const std::function<void(std::string_view)>& take) const {
  const List& list = lists_[list_number];
  const auto read = [&](std::string_view items, uint64_t number) {
    for (uint64_t size = 0; number < end && TakeVarint(items, size); ++number) {
      if (number >= begin) take(items.substr(0, size));
      items.remove_prefix(size);
    }
  };
  auto extent = std::ranges::upper_bound(list.extents, begin, {}, &Extent::first_item);
  if (extent != list.extents.begin()) --extent;
  for (; extent != list.extents.end() && extent->first_item < end; ++extent) {
    read(source_->ReadExactly(extent->offset, extent->size).view, extent->first_item);
  }
  read(list.pending, list.first_pending);
}

uint64_t ShuffleKey(uint64_t seed, uint64_t index) {
  uint64_t x = seed + (index + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

ItemSinkPtr Shuffle(ItemSinkPtr next, uint64_t seed, uint64_t memory) {
  return std::make_unique<Shuffler>(std::move(next), seed, memory);
}

ItemSinkPtr OneFile(Sink& out, Compression compression) {
  return std::make_unique<OneFileSink>(out, compression);
}

ItemSinkPtr ShardFiles(size_t shards, Dealing dealing, Compression compression,
                       std::function<FileSink&(size_t shard)> open) {
  const auto start = [compression](Sink& out) { return OneFile(out, compression); };
  return ShardFiles(shards, dealing, start, std::move(open));
}

ItemSinkPtr ShardFiles(size_t shards, Dealing dealing, FileFormat start,
                       std::function<FileSink&(size_t shard)> open) {
  if (shards == 1) return start(open(0));
  return std::make_unique<Sharder>(shards, dealing, std::move(start), std::move(open));
}

uint64_t RunStart(uint64_t count, size_t shards, size_t shard) {
  return shard * (count / shards) + std::min<uint64_t>(shard, count % shards);
}

}  // namespace tfdig::dataset
